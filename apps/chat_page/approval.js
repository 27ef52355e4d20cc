// The form for actions that wait for approval. What it sends is what it shows.
import { $, button, make } from "./dom.js";
import { parse } from "./http.js";

// Characters that show nothing or reorder the text, except those that ordinary writing needs.
const UNSEEN = /(?![\n\t\u200c\u200d])[\p{Cc}\p{Cf}]/gu;

/** Show the request. `decide` gets a function that returns the decisions, or throws if an edit
 *  is not valid. Edits are kept for this tab, so they outlive an error and a reload. */
export function showApproval(conversation, approval, decide) {
  const form = $("#approval");
  const place = `edits ${conversation} ${JSON.stringify(approval)}`;
  form.hidden = false;
  if (form.dataset.place !== place) {
    const several = approval.actions.length > 1;
    const actions = approval.actions.map((action) => actionBox(action, several));
    const rejected = () => actions.map(() => ({ type: "reject" }));
    const all = (decision) => approval.actions.every((action) => allows(action, decision));
    form.dataset.place = place;
    form.replaceChildren(
      ...actions.map((action) => action.element),
      button(all("approve") ? "Approve" : "Answer", () => decide(() => actions.map((action) => action.decision()))),
      ...all("reject") ? [button("Reject", () => decide(rejected))] : []);
    keepEdits(form, place);
  }
  for (const input of form.querySelectorAll("textarea")) input.oninput();
}

export function hideApproval() {
  $("#approval").hidden = true;
}

export function dropEdits(conversation) {
  for (const place of Object.keys(sessionStorage)) {
    if (place.startsWith(`edits ${conversation} `)) sessionStorage.removeItem(place);
  }
}

function keepEdits(form, place) {
  const inputs = [...form.querySelectorAll("input, textarea")];
  const property = (input) => input.type === "checkbox" ? "checked" : "value";
  const kept = JSON.parse(sessionStorage.getItem(place)) ?? [];
  kept.forEach((value, index) => { inputs[index][property(inputs[index])] = value; });
  form.oninput = () => {
    sessionStorage.setItem(place, JSON.stringify(inputs.map((input) => input[property(input)])));
  };
}

const allows = ({ decisions = ["approve", "edit", "reject"] }, decision) => decisions.includes(decision);

function actionBox(action, several) {
  const { name, args, editable = true } = action;
  const mayEdit = editable && allows(action, "edit");
  const fields = Object.entries(args).map(([name, value]) => field(name, value, mayEdit));
  const wanted = make("input", { type: "checkbox", checked: true });
  const run = allows(action, "approve") ? `Run ${name}?` : `${name} needs your answer.`;
  const question = action.question ??
    (editable ? `${run}${mayEdit && fields.length ? " You may edit it first." : ""}` : "Do you agree?");
  const isOptional = several && allows(action, "reject");
  const legend = make("legend", {}, isOptional ? make("label", {}, wanted, ` ${question}`) : question);
  const reply = make("textarea", { rows: 2, oninput() {} });
  const invitation = allows(action, "approve") ? "Or answer in its place, and it will not run" : "Your answer";
  const extra = allows(action, "respond") ? [make("label", {}, invitation, reply)] : [];
  return {
    element: make("fieldset", {}, legend, ...fields.map((each) => each.element), ...extra),
    decision() {
      if (!wanted.checked) return { type: "reject" };
      const mayRun = allows(action, "approve") || mayEdit;
      if (extra.length && (reply.value.trim() || !mayRun)) return { type: "respond", message: reply.value };
      if (!mayRun) return { type: "reject" };
      if (allows(action, "approve") && !fields.some((each) => each.isEdited())) return { type: "approve" };
      return { type: "edit", args: Object.fromEntries(fields.map((each) => [each.name, each.value()])) };
    },
  };
}

function field(name, proposed, editable) {
  const isPlainText = typeof proposed === "string" && !proposed.match(UNSEEN);
  const shown = isPlainText ? proposed : JSON.stringify(proposed).replace(UNSEEN, escaped);
  // Not an <input>, which would drop line breaks and hide the end of a long value.
  const input = make("textarea", { value: shown, rows: 1, spellcheck: false, readOnly: !editable });
  const note = make("small", {}, `Edited. It was: ${shown}`);
  const isEdited = () => input.value !== shown;
  input.oninput = () => {
    note.hidden = !isEdited();
    input.style.minHeight = "0";
    input.style.minHeight = `${input.scrollHeight + 2}px`;
  };
  function value() {
    if (!isEdited()) return proposed;
    if (isPlainText) return input.value;
    try {
      return parse(input.value);
    } catch {
      if (proposed === null || typeof proposed === "string") return input.value;
      throw new Error(`${name} must be written in the same way as ${shown}.`);
    }
  }
  return { name, isEdited, value, element: make("div", {}, make("label", {}, name, input), note) };
}

const escaped = (character) => character.split("")
  .map((unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`).join("");

$("#approval").onsubmit = (event) => event.preventDefault();  // Enter must not approve.
