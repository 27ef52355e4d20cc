// The chef's routes, for the chat page that it shares with the starter.
import { events, json, request } from "./http.js";

export const title = "Ask the chef";
export const suggestions = ["How long do I boil an egg?", "And how do I peel it?"];  // Recorded.

// The key does not tell users apart, so each browser keeps the list of its own conversations.
function kept() {
  const single = localStorage.session;  // An earlier page's only conversation.
  const first = single ? [{ id: single, title: "Your first conversation" }] : [];
  return JSON.parse(localStorage.conversations ?? null) ?? first;
}

export async function list() {
  await request("POST", "markdown", []);  // So that a wrong key is reported at once.
  return kept();
}

export function create(title) {
  const id = crypto.getRandomValues(new Uint32Array(4)).join("-");
  localStorage.conversations = JSON.stringify([{ id, title }, ...kept()]);
  return id;
}

export async function read(id) {
  const { chats } = await json("GET", `sessions/${id}`).catch((error) => {
    if (error.status !== 404) throw error;
    return { chats: [] };
  });
  return { lines: chats.map((c) => ({ role: c.sender === "me" ? "human" : "ai", text: c.content })) };
}

export async function remove(id) {
  await request("DELETE", `sessions/${id}`);
  localStorage.conversations = JSON.stringify(kept().filter((each) => each.id !== id));
}

export async function* send(id, message, signal) {
  for await (const [name, data] of events("chat-input/stream", { session_id: id, message }, signal)) {
    yield [name, { text: data.content }];
  }
}
