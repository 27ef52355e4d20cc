// The chat page: one conversation, and what the user can do next in it. The address names the
// conversation, so each tab has its own. service.js has all that is particular to a service.
import * as account from "./account.js";
import { dropEdits, hideApproval, showApproval } from "./approval.js";
import { $, button, rescueFocus } from "./dom.js";
import * as draft from "./draft.js";
import { showEarlier, showMemories } from "./lists.js";
import * as markdown from "./markdown.js";
import * as service from "./service.js";
import * as transcript from "./transcript.js";

const MAX_LENGTH = 8000;
const EMPTY = { lines: [] };
const inAddress = (name) => new URLSearchParams(location.hash.slice(1)).get(name);

let about;  // What the service says of itself and of the user.
let id = null;  // A new conversation has none until its first message.
let saved = EMPTY;  // The conversation, as the service last gave it.
let acting = false;  // This tab does one thing at a time.
let stopper = null;
let loads = 0;
let signedIn = false;

// Showing what is saved

async function load() {
  const ticket = ++loads;
  let state = EMPTY;
  try {
    if (id) state = await service.read(id);
  } catch (error) {
    if (ticket !== loads) return;
    if (error.status !== 404 && error.status !== 422) {
      if (draft.takeBack(id, [])) say("Your question may not have been saved. It is back in the box.");
      $("#offers").replaceChildren(button("Try again", () => attempt(load)));
      throw error;
    }
    say("That conversation is not there any more, so this is a new one.");
    draft.takeBack(id, []);
    moveTo(null);
  }
  await markdown.prepare(state.lines.filter((line) => line.role === "ai").map((line) => line.text));
  if (ticket !== loads) return;
  const wasAtEnd = transcript.isAtEnd();
  const hadApproval = !$("#approval").hidden;
  saved = state;
  transcript.showLines(state.lines, state.thumbs, service.rate && rate);
  showNextSteps();
  showControls();
  if (wasAtEnd) transcript.toEnd();
  if (!hadApproval && !$("#approval").hidden) {
    $("#approval").scrollIntoView();
    if (!$("#message").value) $("#approval").focus({ preventScroll: true });
  }
  if (state.busy) {  // Another tab is running it, or the service is finishing a step after Stop.
    setTimeout(() => ticket === loads && load().catch(report), 700);
  } else {
    showMemories(report).catch(report);
  }
}

function showNextSteps() {
  const { lines, approval, unfinished, busy, problem } = saved;
  $("#advice").textContent = "";
  $("#offers").replaceChildren();
  if (busy || !approval) hideApproval();
  if (busy) return;
  if (unfinished && problem && !$("#problem").textContent) say(problem);
  if (draft.takeBack(id, lines)) say("Your question was not answered. It is back in the box.");
  if (approval) {
    showApproval(id, approval, (decisions) => attempt(() => decide(approval.id, decisions())));
    return;
  }

  // With no model, only the suggested questions have answers, and only in their order.
  const asked = lines.filter((line) => line.role === "human").map((line) => line.text);
  const inOrder = asked.every((text, index) => text === about.suggestions[index]);
  const [first, next] = [about.suggestions[0], about.suggestions[asked.length]];
  const offer = (label, action) => $("#offers").append(button(label, () => attempt(action)));
  if (unfinished && (inOrder || !first)) {
    $("#advice").textContent = lines.at(-1)?.calls?.length
      ? "This was interrupted during an action, which may have been done. Press Continue to finish it."
      : "This was interrupted before the reply was complete. Press Continue, or send another message.";
    offer("Continue", () => follow((signal) => service.resume(id, signal)));
  }
  if (!unfinished && inOrder && next) offer(next, () => send(next));
  if (unfinished && first) offer("Start again with the suggested questions", () => open(null));
}

function showControls() {
  const working = Boolean(stopper || saved.busy);
  $("#send").disabled = acting || working;
  $("#stop").disabled = !stopper;
  $("#new").disabled = acting;
  $("#forget").disabled = acting || working || !id;
  $("#status").textContent = working ? "Working…" : $("#approval").hidden ? "" : "Please decide.";
}

function say(sentence) {
  $("#problem").textContent = `${$("#problem").textContent} ${sentence}`.trim();
}

function report(error) {
  if (error.status === 401 && signedIn) return location.reload();  // That empties the screen.
  if (error.status === 401) {
    $("#sign-in").hidden = false;
    $("#key").select();
    $("#key").focus();
  }
  if (!$("#problem").textContent.includes(error.message)) say(error.message);
}

// What the user does

async function attempt(action) {
  if (acting) return;
  acting = true;
  $("#problem").textContent = "";
  showControls();
  try {
    await action();
  } catch (error) {
    report(error);
  }
  acting = false;
  showControls();
  if (!signedIn) return;
  rescueFocus($("#approval").hidden ? restingPlace() : $("#approval"));
  if (inAddress("c") !== id) {  // It changed meanwhile.
    const problem = $("#problem").textContent;
    attempt(() => {
      if (problem) say(`In the conversation that you left: ${problem}`);
      return open(inAddress("c"));
    });
  }
}

// On a phone, focus in the box would cover the reply with a keyboard.
const restingPlace = () => matchMedia("(pointer: coarse)").matches ? $("main") : $("#message");

/** Show a run as it happens, and then what was saved of it. */
async function follow(start) {
  loads++;  // An earlier load must not draw over the run.
  stopper = new AbortController();
  hideApproval();
  $("#advice").textContent = "";
  $("#offers").replaceChildren();
  showControls();
  rescueFocus(restingPlace());
  transcript.toEnd();
  try {
    for await (const [name, data] of start(stopper.signal)) {
      const wasAtEnd = transcript.isAtEnd();
      if (name === "token") transcript.addToken(data.text);
      if (name === "line") transcript.addLine(data);
      if (wasAtEnd) transcript.toEnd();
    }
    draft.release(id);
  } catch (error) {
    report(stopper.signal.aborted ? new Error("Stopped.") : error);
  }
  stopper = null;
  await load();
}

async function send(text) {
  if (!text.trim()) return;
  if ([...text].length > MAX_LENGTH) throw new Error(`A message may have ${MAX_LENGTH} characters.`);
  const title = [...text.replace(/\s+/g, " ").trim()].slice(0, 60).join("");
  if (!id) moveTo(await service.create(title));
  draft.hold(id, text, saved.lines.length);
  transcript.addLine({ role: "human", text });
  await follow((signal) => service.send(id, { text, title }, signal));
}

const decide = (request, decisions) =>
  follow((signal) => service.decide(id, { id: request, decisions }, signal));

const rate = (number, thumb) => service.rate(id, number, thumb).then(() => true, report);

async function remove() {
  await service.remove(id);
  dropEdits(id);
  moveTo(null);
  await open(null);
}

function moveTo(conversation) {
  // If the user has chosen another conversation meanwhile, that address stays.
  if (inAddress("c") === id) history.replaceState(null, "", addressOf(conversation));
  id = conversation;
}

const addressOf = (conversation) => conversation ? `#c=${encodeURIComponent(conversation)}` : "#";

async function open(conversation) {
  if (inAddress("c") !== conversation) history.pushState(null, "", addressOf(conversation));
  id = conversation;
  saved = EMPTY;
  $("#earlier").open = false;
  $("#advice").textContent = "";
  $("#offers").replaceChildren();
  hideApproval();
  transcript.showLines([]);
  await load();
}

async function start() {
  about = await service.about();
  account.keep(about.user);
  document.title = $("h1").textContent = about.title;
  $("#user").textContent = about.user ?? "";
  $("#notice").textContent = about.notice ?? "";
  $("#sign-out").hidden = !account.key;
  $("#sign-in").hidden = true;
  $("#key").value = "";
  document.body.classList.add("signed-in");
  draft.restore();
  try {
    await open(inAddress("c"));
  } finally {
    signedIn = true;
  }
}

$("#compose").onsubmit = (event) => {
  event.preventDefault();
  if (!$("#send").disabled) attempt(() => send($("#message").value));
};
$("#sign-in").onsubmit = (event) => {
  event.preventDefault();
  attempt(() => { account.tryKey($("#key").value); return start(); });
};
$("#sign-out").onclick = account.signOut;
$("#stop").onclick = () => stopper.abort();
$("#new").onclick = () => attempt(() => open(null));
$("#forget").onclick = () => confirm("Delete this conversation for good?") && attempt(remove);
$("#earlier").ontoggle = () => $("#earlier").open && showEarlier().catch(report);
$("#more").onclick = () => showEarlier({ more: true }).catch(report);
onhashchange = () => {
  if (inAddress("key")) location.reload();
  else if (signedIn) attempt(() => open(inAddress("c")));
};

const linkedKey = inAddress("key");
if (linkedKey) account.tryKey(linkedKey);
if (linkedKey || account.wasSignedOut) history.replaceState(null, "", "#");
attempt(() => {
  if (account.wasSignedOut && !linkedKey) say("Another tab signed out, or signed in with another key.");
  return start();
});
