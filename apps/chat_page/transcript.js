// The conversation's lines, and the sources under each answer.
import { $, make } from "./dom.js";
import { htmlOf } from "./markdown.js";

const SHORT_RESULT = 200;  // Characters. A tool's longer result is folded.
let sources = [];  // What the tools have found since the last question or answer.
let unreadable = [];  // And what they could not search.
let writing = null;

/** `rate`, if the service takes thumbs, is given a line's number and "up", "down" or null. */
export function showLines(lines, thumbs = {}, rate = null) {
  $("#chats").replaceChildren();
  forgetFindings();
  lines.forEach((line, number) => {
    addLine(line);
    const isAnswer = line.role === "ai" && line.text && !line.calls?.length;
    if (rate && isAnswer) addThumbs(thumbs[number], (thumb) => rate(number, thumb));
  });
}

function addThumbs(given, rate) {
  const kinds = [["up", "👍", "Good answer"], ["down", "👎", "Bad answer"]];
  const buttons = kinds.map(([value, sign, ariaLabel]) => make("button", { value, ariaLabel }, sign));
  const show = () => buttons.forEach((each) => { each.ariaPressed = String(each.value === given); });
  for (const each of buttons) {
    each.onclick = async () => {
      const thumb = each.value === given ? null : each.value;
      if (await rate(thumb)) given = thumb;
      show();
    };
  }
  show();
  addBubble("thumbs", ...buttons);
}

export function addToken(text) {
  writing ??= addBubble("ai", plain(""));
  writing.firstChild.append(text);
}

export function addLine({ role, text, calls = [], artifact }) {
  writing?.remove();
  writing = null;
  if (role === "human") forgetFindings();
  if (Array.isArray(artifact?.sources)) sources.push(...artifact.sources);
  if (Array.isArray(artifact?.unreadable)) unreadable.push(...artifact.unreadable);
  if (text && role === "ai") {
    const bubble = addBubble("ai", ...formatted(text));
    if (!calls.length) addFindings(bubble);
  } else if (text) {
    addBubble(role, role === "tool" && text.length > SHORT_RESULT ? folded(text) : plain(text));
  }
  for (const { name, args } of calls) addBubble("call", plain(`${name}(${JSON.stringify(args)})`));
}

export const isAtEnd = () => $("main").scrollHeight - $("main").scrollTop - $("main").clientHeight < 80;
export const toEnd = () => { $("main").scrollTop = $("main").scrollHeight; };

const addBubble = (className, ...parts) => $("#chats").appendChild(make("div", { className }, ...parts));
const plain = (text) => make("p", { className: "plain" }, text);
const folded = (text) => make("details", {}, make("summary", {}, text.slice(0, SHORT_RESULT)), plain(text));

function formatted(text) {
  if (!htmlOf(text)) return [plain(text)];
  // The only HTML that is trusted.
  const { content } = make("template", { innerHTML: htmlOf(text) });
  for (const each of content.querySelectorAll("a")) {
    each.replaceWith(link(each.getAttribute("href"), ...each.childNodes));
  }
  return [...content.childNodes];
}

/** A link that opens in a new tab. A file of the service needs the key, so source.html gets it. */
function link(address, ...label) {
  let url;
  try {
    url = new URL(address, location.href);
  } catch {
    return make("span", {}, ...label);
  }
  if (!["http:", "https:", "mailto:"].includes(url.protocol)) return make("span", {}, ...label);
  const isOurs = url.origin === location.origin;
  const href = isOurs ? `source.html#${url.pathname}${url.search}${url.hash}` : url.href;
  return make("a", { href, target: "_blank", rel: "noreferrer" }, ...label);
}

function forgetFindings() {
  sources = [];
  unreadable = [];
}

function addFindings(answer) {
  const section = (className, heading, list) => {
    if (list.children.length) answer.append(make("aside", { className }, make("b", {}, heading), list));
  };
  const problems = [...new Set(unreadable)].map((text) => make("li", {}, text));
  section("sources", "Sources", listOf(sources));
  section("unreadable", "Could not be searched in full", make("ul", {}, ...problems));
  forgetFindings();
}

function listOf(found) {
  const items = new Map();  // One for each source, however many of its passages were found.
  for (const source of found) {
    const { url, title = url, text } = typeof source === "string" ? { title: source } : source ?? {};
    if (!title && !url) continue;
    const name = JSON.stringify([title, url]);
    if (!items.has(name)) items.set(name, { label: url ? link(url, title || url) : title, passages: new Set() });
    if (text) items.get(name).passages.add(text);
  }
  const list = make("ol", {});
  for (const { label, passages } of items.values()) {
    const item = list.appendChild(make("li", {}, label));
    if (!passages.size) continue;
    const quotes = [...passages].map((text) => make("blockquote", { className: "plain" }, text));
    item.append(make("details", {}, make("summary", {}, "What it says"), ...quotes));
  }
  return list;
}
