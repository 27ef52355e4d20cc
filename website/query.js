// Runs in the theme's search worker, and rewrites each query before the theme sees it. The theme
// takes every word for a prefix, so that "to" finds "tool", and a pasted error's punctuation for
// operators.
{
  const SETUP = 0, QUERY = 2; // The types of the theme's messages.
  const wordsOf = (text) => [...new Set(text.toLowerCase().match(/\w+/g))];
  const stemOf = (word) => lunr.stemmer(new lunr.Token(word)).toString();
  let knownStems;

  // In lunr's syntax, "^1" asks for the whole word, "*" for a prefix, and "~1" allows one typo.
  const clauseOf = (word) => {
    const stem = stemOf(word);
    if (!knownStems.has(stem)) return stem.length < 6 ? `${stem}*` : `${stem}* ${stem}~1`;
    return `${stemOf(stem) === stem ? stem : word}^1`; // lunr will take its stem again.
  };

  addEventListener("message", ({ data: message }) => {
    if (message.type === SETUP) {
      const text = message.data.docs.map((section) => `${section.title} ${section.text}`).join(" ");
      knownStems = new Set(wordsOf(text).map(stemOf));
    } else if (message.type === QUERY) {
      message.data = wordsOf(message.data).filter(lunr.stopWordFilter).map(clauseOf).join(" ");
    }
  });
}
