// The box that the user types in. Nothing typed is lost to a reload or a failure.
import { $ } from "./dom.js";

const box = $("#message");

export function restore() {
  box.value = sessionStorage.draft ?? "";
}

/** Keep a question until it is known to be saved. `place` is the number of lines before it. */
export function hold(conversation, text, place) {
  sessionStorage.setItem(`sent ${conversation}`, JSON.stringify({ text, place }));
  if (box.value === text) set("");
}

export function release(conversation) {
  sessionStorage.removeItem(`sent ${conversation}`);
}

/** Put the held question back in the box, unless it is among the saved lines. True if it did. */
export function takeBack(conversation, lines) {
  const sent = JSON.parse(sessionStorage.getItem(`sent ${conversation}`));
  release(conversation);
  if (!sent) return false;
  if (lines.slice(sent.place).some(({ role, text }) => role === "human" && text === sent.text)) return false;
  set([sent.text, box.value].filter(Boolean).join("\n"));
  return true;
}

function set(text) {
  sessionStorage.draft = box.value = text;
}

box.oninput = () => { sessionStorage.draft = box.value; };
box.onkeydown = (event) => {
  // Safari ends a composition before the Enter that confirms it, which then has only this code.
  const isComposing = event.isComposing || event.keyCode === 229;
  if (event.key !== "Enter" || event.shiftKey || isComposing) return;
  event.preventDefault();
  $("#compose").requestSubmit();
};
