// Replies as HTML. The service makes it, and escapes any markup in the reply.
import { json } from "./http.js";

const BATCH = 30000;  // Characters in a request, to stay under the service's limit on a body.
const rendered = new Map();

// CommonMark sees no bold in **김치(kimchi)**는, where the mark has punctuation on its inner side
// and a letter on its outer side. An invisible character beside the punctuation cures that.
const INVISIBLE = "\u2060";
const LETTER = String.raw`[\p{sc=Hangul}\p{sc=Han}\p{scx=Hiragana}\p{scx=Katakana}]`;
const MARK = String.raw`(?:\*{1,3}|~~)`;
const PUNCTUATION = String.raw`(?![*~_\\])[\p{P}\p{S}]`;
const GAPS = new RegExp(
  `(?<=${PUNCTUATION})(?=${MARK}${LETTER})|(?<=${LETTER}${MARK})(?=${PUNCTUATION})`, "gu");
// It also sees emphasis in 2*3 and 4*5. A private character stands in for such an asterisk.
const TIMES = /(?<=[a-z\d)\]])\*(?=[a-z\d([])|(?<=[\d)])\*\*(?=[\d(])|(?<=\b[a-z])\*\*(?=\d)/gi;
const STAND_IN = "\uf8f0";
const protect = (text) =>
  text.replace(TIMES, (marks) => STAND_IN.repeat(marks.length)).replace(GAPS, INVISIBLE);
const restore = (html) =>
  html.replaceAll(INVISIBLE, "").replaceAll(STAND_IN, "*").replaceAll(encodeURI(STAND_IN), "*");

/** Fetch the HTML of these texts. Any that the service does not render will be shown plain. */
export async function prepare(texts) {
  const waiting = [...new Set(texts)].filter((text) => text && !rendered.has(text));
  while (waiting.length) {
    const batch = [waiting.pop()];
    let size = batch[0].length;
    while (waiting.length && (size += waiting.at(-1).length) <= BATCH) batch.push(waiting.pop());
    const pages = await json("POST", "markdown", batch.map(protect)).catch(() => []);
    pages.forEach((html, index) => rendered.set(batch[index], restore(html)));
  }
}

export const htmlOf = (text) => rendered.get(text);
