// The lists at the top: earlier conversations, and what the agent remembers.
import { $, button, make, rescueFocus } from "./dom.js";
import * as service from "./service.js";

let offset = 0;

/** Show the first page of conversations or, with `more`, add the next. */
export async function showEarlier({ more = false } = {}) {
  const from = more ? offset : 0;
  const page = await service.list(from);
  offset = from + page.conversations.length;
  const list = $("#earlier ul");
  if (!more) list.replaceChildren();
  // A conversation begun in another tab pushes one from the last page onto this one.
  const listed = new Set([...list.querySelectorAll("a")].map((link) => link.getAttribute("href")));
  const links = page.conversations
    .map(({ id, title }) => make("a", { href: `#c=${encodeURIComponent(id)}` }, title || "Untitled"))
    .filter((link) => !listed.has(link.getAttribute("href")));
  list.append(...links.map((link) => make("li", {}, link)));
  $("#more").hidden = !page.hasMore;
  if (more) (links[0] ?? $("#earlier summary")).focus();
}

export async function showMemories(report) {
  const facts = Object.entries(await service.memories?.() ?? {});
  const forget = async (key) => {
    await service.forget(encodeURIComponent(key));
    await showMemories(report);
    rescueFocus($("#memories").hidden ? $("#earlier summary") : $("#memories summary"));
  };
  $("#memories").hidden = !facts.length;
  $("#memories ul").replaceChildren(...facts.map(([key, fact]) =>
    make("li", {}, `${fact} `, button("Forget", () => forget(key).catch(report)))));
}
