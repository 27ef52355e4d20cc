// All that the page knows of this service's routes.
import { events, json, request } from "./http.js";

const PAGE_SIZE = 100;
const NO_MODEL = "No model is chosen, so only the suggested questions have answers. " +
  "To ask your own, set AGENT_MODEL in .env and start the service again.";
const thread = (id) => `threads/${encodeURIComponent(id)}`;

export async function about() {
  const [{ title, demo, suggestions }, { user }] = await Promise.all([json("GET", "about"), json("GET", "me")]);
  return { title, user, suggestions, notice: demo ? NO_MODEL : null };
}

export async function list(offset) {
  const conversations = await json("GET", `threads?offset=${offset}`);
  return { conversations, hasMore: conversations.length === PAGE_SIZE };
}

export async function read(id) {
  const state = await json("GET", thread(id));
  for (const action of state.approval?.actions ?? []) {
    // A tool's own `interrupt` comes in this form, and takes only yes or no.
    action.editable = !(action.name === "confirm" && Object.keys(action.args).join() === "question");
  }
  return state;
}

export const create = async (title) => (await json("POST", "threads", { title })).id;
export const remove = (id) => request("DELETE", thread(id));
export const send = (id, { text }, signal) => events(`${thread(id)}/messages`, { text }, signal);
export const decide = (id, answer, signal) => events(`${thread(id)}/approval`, answer, signal);
export const resume = (id, signal) => events(`${thread(id)}/resume`, undefined, signal);
export const rate = (id, number, thumb) => request("PUT", `${thread(id)}/thumbs/${number}`, { thumb });
export const memories = () => json("GET", "memories");
export const forget = (key) => request("DELETE", `memories/${key}`);
