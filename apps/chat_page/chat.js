// The chat page. The address names the conversation, so each tab has its own.
import { json } from "./http.js";
import * as service from "./service.js";

const $ = (selector) => document.querySelector(selector);
const inAddress = (name) => new URLSearchParams(location.hash.slice(1)).get(name);
const MAX_LENGTH = 8000;
const rendered = new Map();  // Markdown, and the HTML that the service made of it.
let id, stopper, busy = false, questions = 0, opened = 0;

function make(tag, properties, ...children) {  // A string among the children stays text.
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

const button = (label, action) => make("button", { type: "button", onclick: action }, label);
const toEnd = () => { $("main").scrollTop = $("main").scrollHeight; };

function bubble(className, text) {
  const element = make("div", { className }, make("p", { className: "plain" }, text));
  // The only HTML that is trusted: the service's Markdown, in which any markup is escaped.
  if (className === "ai" && text && rendered.has(text)) element.innerHTML = rendered.get(text);
  return $("#chats").appendChild(element);
}

function show({ role, text, calls = [] }) {
  if (text) bubble(role, text);
  for (const { name, args } of calls) bubble("call", `${name}(${JSON.stringify(args)})`);
}

async function render(lines) {
  const texts = lines.filter((l) => l.role === "ai" && !rendered.has(l.text)).map((l) => l.text);
  while (texts.length) {
    let size = 0;  // In batches that the service's limit on a body allows.
    const count = texts.findIndex((text) => (size += text.length) > 30000);
    const batch = texts.splice(0, count < 0 ? texts.length : count || 1);
    const pages = await json("POST", "markdown", batch).catch(() => []);  // Else it stays plain.
    pages.forEach((html, index) => rendered.set(batch[index], html));
  }
}

function showApproval(approval) {
  $("#approval").hidden = !approval;
  if (!approval) return;
  const readers = [];
  const boxes = approval.actions.map(({ name, args }) => {
    const shown = (value) => typeof value === "string" ? value : JSON.stringify(value);
    const inputs = Object.entries(args).map(([name, v]) => make("input", { name, value: shown(v) }));
    const wanted = make("input", { type: "checkbox", checked: true });
    const typed = ({ name, value }) => {
      try { return typeof args[name] === "string" ? value : JSON.parse(value); } catch { return value; }
    };
    readers.push(() => {
      if (!wanted.checked) return { type: "reject" };
      if (inputs.every((input) => input.value === shown(args[input.name]))) return { type: "approve" };
      return { type: "edit", args: Object.fromEntries(inputs.map((i) => [i.name, typed(i)])) };
    });
    const legend = make("legend", {}, ...(approval.actions.length > 1 ? [wanted] : []), `Run ${name}? You may edit it first.`);
    return make("fieldset", {}, legend, ...inputs.map((i) => make("label", {}, `${i.name} `, i)));
  });
  const answer = (read) => () => attempt(() => {
    const decisions = readers.map(read);
    return follow((signal) => service.decide(id, { id: approval.id, decisions }, signal));
  });
  const approve = button("Approve", answer((read) => read()));
  $("#approval").replaceChildren(...boxes, approve, button("Reject", answer(() => ({ type: "reject" }))));
}

async function load() {
  const ticket = ++opened;
  const state = !id ? { lines: [] } : await service.read(encodeURIComponent(id)).catch((error) => {
    if (error.status !== 404 && error.status !== 422) throw error;
    takeBackUnsaved(true);
    $("#problem").textContent = "There is no such conversation, so this is a new one.";
    history.replaceState(null, "", "#");
    id = null;
    return { lines: [] };
  });
  const [earlier, facts] = await Promise.all([service.list(), service.memories?.(), render(state.lines)]);
  if (ticket !== opened) return;
  if (state.busy) {  // Another tab is running it, or this one was before a reload.
    $("#status").textContent = "Working…";
    await new Promise((wake) => setTimeout(wake, 1000));
    return ticket === opened ? load() : undefined;
  }
  $("#sign-in").hidden = true;
  $("#chats").replaceChildren();
  state.lines.forEach(show);
  questions = state.lines.filter((line) => line.role === "human").length;
  showApproval(state.approval);
  takeBackUnsaved();
  const next = !state.approval && service.suggestions[questions];
  const resume = () => attempt(() => follow((signal) => service.resume(id, signal)));
  $("#offers").replaceChildren(
    ...(state.unfinished ? [button("Continue", resume)] : []),
    ...(next && !state.unfinished ? [button(next, () => attempt(() => send(next)))] : []));
  $("#earlier ul").replaceChildren(...earlier.map((each) =>
    make("li", {}, make("a", { href: `#c=${each.id}` }, each.title || "Untitled"))));
  $("#memories").hidden = !Object.keys(facts ?? {}).length;
  $("#memories ul").replaceChildren(...Object.entries(facts ?? {}).map(([key, fact]) =>
    make("li", {}, `${fact} `, button("Forget", () => attempt(() => service.forget(key).then(load))))));
}

function takeBackUnsaved(evenIfUnsure = false) {
  const sent = JSON.parse(sessionStorage.getItem(`sent ${id}`));
  sessionStorage.removeItem(`sent ${id}`);
  if (!sent || (questions > sent.questions && !evenIfUnsure)) return;
  setDraft([sent.text, $("#message").value].filter(Boolean).join("\n"));
  $("#problem").textContent ||= "Your question was not answered. It is back in the box.";
}

function setDraft(text) {
  sessionStorage.draft = $("#message").value = text;
}

async function follow(start) {
  stopper = new AbortController();
  $("#stop").hidden = false;
  $("#status").textContent = "Working…";
  $("#offers").replaceChildren();
  toEnd();
  let writing, failure;
  try {
    for await (const [name, data] of start(stopper.signal)) {
      const wasAtEnd = $("main").scrollHeight - $("main").scrollTop - $("main").clientHeight < 80;
      $("#approval").hidden = true;
      if (name === "token") (writing ??= bubble("ai", "")).firstChild.append(data.text);
      if (name === "line") { writing?.remove(); writing = null; show(data); }
      if (wasAtEnd) toEnd();
    }
  } catch (error) {
    failure = stopper.signal.aborted ? new Error("Stopped.") : error;
  }
  $("#stop").hidden = true;
  if (failure?.status === 422 && !$("#approval").hidden) throw failure;  // Keep what was typed.
  await load().catch((error) => {  // What is shown from here on is what was saved.
    if (failure) takeBackUnsaved(true);
    failure ??= error;
  });
  if (failure) throw failure;
}

async function send(text) {
  if (text.length > MAX_LENGTH) throw new Error(`A message may have ${MAX_LENGTH} characters.`);
  if (!id) {
    id = await service.create([...text.replace(/\s+/g, " ").trim()].slice(0, 60).join(""));
    history.replaceState(null, "", `#c=${id}`);
  }
  sessionStorage.setItem(`sent ${id}`, JSON.stringify({ text, questions }));  // Outlives a reload.
  if ($("#message").value === text) setDraft("");
  show({ role: "human", text });
  await follow((signal) => service.send(id, text, signal));
}

async function attempt(action) {
  if (busy) return;
  const controls = [$("#send"), $("#forget"), $("#new")];
  for (const control of controls) control.disabled = busy = true;
  $("#problem").textContent = "";
  try {
    await action();
  } catch (error) {
    if (error.status === 401) $("#sign-in").hidden = false;
    $("#problem").textContent = error.message;
  }
  for (const control of controls) control.disabled = busy = false;
  $("#forget").disabled = !id;
  $("#status").textContent = "";
  toEnd();
  if (inAddress("key") || inAddress("c") !== id) open();  // The address changed meanwhile.
}

function open() {
  attempt(() => {
    if (inAddress("key")) {
      localStorage.token = inAddress("key");
      history.replaceState(null, "", "#");
    }
    id = inAddress("c");
    $("#earlier").open = false;
    $("#approval").hidden = true;
    $("#chats").replaceChildren();
    return load();
  });
}

function onSubmit(form, action) {
  $(form).onsubmit = (event) => { event.preventDefault(); attempt(action); };
}

onSubmit("#compose", () => $("#message").value.trim() && send($("#message").value));
onSubmit("#sign-in", () => { localStorage.token = $("#key").value.trim(); return load(); });
onSubmit("#approval", () => {});  // Enter in a field must not approve.
$("#message").oninput = () => { sessionStorage.draft = $("#message").value; };
$("#message").onkeydown = (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  $("#compose").requestSubmit();
};
$("#stop").onclick = () => stopper.abort();
$("#new").onclick = () => { location.hash = ""; };
$("#forget").onclick = () => confirm("Delete this conversation for good?") &&
  attempt(async () => { await service.remove(encodeURIComponent(id)); location.hash = ""; });
window.onhashchange = open;
document.title = $("h1").textContent = service.title;
$("#message").value = sessionStorage.draft ?? "";
open();
