// Runs in the theme's search worker, in front of the theme's own code. It rewrites each query,
// since the theme takes every word for a prefix ("to" finds "tool") and a pasted error's
// punctuation for operators. It teaches the index Korean, and it tidies the results.
{
  const SETUP = 0, QUERY = 2, RESULT = 3; // The types of the theme's messages.
  const PREVIEW = 160, LEAD_IN = 50; // In characters: a whole preview, and its part before the hit.
  const HANGUL = /[가-힣]/;
  const wordsOf = (text) => [...new Set(text.match(/\w+|[가-힣]+/g))];
  const stemOf = (word) => lunr.stemmer(new lunr.Token(word.toLowerCase())).toString();
  let nouns, knownStems, language;

  // ---- Korean joins particles to a noun (도구를, 도구에서는), and makes verbs of it (호출합니다).

  const PARTICLES = `은 는 이 가 을 를 의 에 에서 에게 께 로 으로 로서 으로서 와 과 도 만 들 나 이나 부터 까지
    보다 처럼 마다 조차 밖에 란 이란 라는 이라는 라고 이라고 이고 이며 이면 이다 인 입니다`.split(/\s+/);
  const ENDING = new RegExp(`^(?:(?:${PARTICLES.join("|")}){1,3}|[하한할함합해했되된될됨됩돼됐].*)$`);

  // 결과 ends as if in a particle, but the text has 결과를, which shows that the whole is a noun.
  const koreanStem = (word) => {
    const cuts = [...word].map((_, index) => word.slice(0, index + 1));
    const stems = cuts.filter((stem) => stem === word || ENDING.test(word.slice(stem.length)));
    return stems.find((stem) => nouns.has(stem) && stem.length > 1)
      ?? stems.findLast((stem) => nouns.has(stem))
      ?? stems.find((stem) => stem.length > 1)
      ?? word;
  };

  const learnWords = (sections) => {
    const words = wordsOf(sections.map(({ title, text }) => `${title} ${text}`).join(" "));
    nouns = new Set(words.filter((word) => /.[을를]$/.test(word)).map((word) => word.slice(0, -1)));
    const english = lunr.stemmer;
    lunr.stemmer = (token) => (HANGUL.test(token) ? token.update(koreanStem) : english(token));
    lunr.Pipeline.registerFunction(lunr.stemmer, "englishOrKoreanStemmer");
    knownStems = new Set(words.map(stemOf));
  };

  // ---- The query

  // What Korean readers type, where the Korean edition has another word, or only the English does.
  const OTHER_WORDS = {
    메모리: "기억 memory", 히스토리: "기록 history", 툴: "도구", 펑션: "함수", 환각: "hallucination",
    할루시네이션: "hallucination", 탈옥: "jailbreak", 배포: "deploy", 제이슨: "json", 요금: "비용",
  };
  const inOurWords = (word) => {
    const typed = Object.keys(OTHER_WORDS).find((each) =>
      word === each || (word.startsWith(each) && ENDING.test(word.slice(each.length))));
    return typed ? OTHER_WORDS[typed].split(" ") : [word];
  };

  const isKnown = (word) => knownStems.has(stemOf(word));

  // A compound that no page has, such as RateLimitError or 대화기록, is looked up by its parts.
  const partsOf = (word) => {
    if (isKnown(word)) return [word];
    if (!HANGUL.test(word)) return word.split(/(?=[A-Z][a-z])/);
    const halves = [...word].map((_, cut) => [word.slice(0, cut), word.slice(cut)]);
    return halves.find((pair) => pair.every((half) => half.length > 1 && isKnown(half))) ?? [word];
  };

  // In lunr's syntax, "^1" asks for the whole word, "*" for a prefix, and "~1" allows one typo.
  const clauseOf = (word) => {
    const stem = stemOf(word);
    if (!knownStems.has(stem)) return stem.length < 6 ? `${stem}*` : `${stem}* ${stem}~1`;
    return `${stemOf(stem) === stem ? stem : word}^1`; // lunr will take its stem again.
  };

  const rewrite = (query) => {
    const bare = query.replace(/(\w)([가-힣]+)/g, (all, last, rest) => (ENDING.test(rest) ? last : all));
    const words = wordsOf(bare).flatMap(inOurWords).flatMap(partsOf).map((word) => word.toLowerCase());
    return words.filter(lunr.stopWordFilter).map(clauseOf).join(" ");
  };

  // ---- The results. Each is a list of one page's sections, which search.py has labelled.

  // A lesson that is found in two languages is listed once, in the reader's.
  const onceEach = (pages) => {
    const chosen = new Map();
    for (const sections of pages) {
      const [{ original, language: its }] = sections;
      if (!chosen.has(original) || its === language) chosen.set(original, sections);
    }
    return [...chosen.values()];
  };

  const preview = (html) => {
    const text = html.replace(/<\/?(?:p|li|pre|ul|ol)>/g, " ").replace(/<(?!\/?mark>)[^>]*>/g, "");
    const words = text.trim().split(/\s+/);
    const length = (from, to) => words.slice(from, to).join(" ").replace(/<\/?mark>/g, "").length;
    const hit = Math.max(0, words.findIndex((word) => word.includes("<mark>")));
    let start = hit, end = hit + 1;
    while (start > 0 && length(start - 1, hit) <= LEAD_IN) start--;
    while (end < words.length && length(start, end + 1) <= PREVIEW) end++;
    return `${start ? "… " : ""}${words.slice(start, end).join(" ")}${end < words.length ? " …" : ""}`;
  };

  const tidy = (section) => ({
    ...section,
    location: section.target ?? section.location,
    text: preview(section.text),
  });

  addEventListener("message", ({ data: message }) => {
    if (message.type === SETUP) learnWords(message.data.docs);
    if (message.type === QUERY) {
      const query = message.data.normalize();
      language = HANGUL.test(query) ? "ko" : new URL(location).searchParams.get("language");
      message.data = rewrite(query);
    }
  });

  const send = postMessage;
  self.postMessage = (message) => {
    if (message.type === RESULT) {
      message.data.items = onceEach(message.data.items).map((sections) => sections.map(tidy));
    }
    send(message);
  };
}
