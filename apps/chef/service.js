// The chef's routes, for the chat page that it shares with the starter.
import { events, json, request } from "./http.js";

const session = (id) => `sessions/${encodeURIComponent(id)}`;

// The key does not tell users apart, so each browser keeps the list of its own conversations.
function kept() {
  const single = localStorage.session;  // An earlier page's only conversation.
  const first = single ? [{ id: single, title: "Your first conversation" }] : [];
  return JSON.parse(localStorage.conversations ?? null) ?? first;
}

const isKept = (id) => kept().some((each) => each.id === id);

export const about = () => json("GET", "about");
export const list = async () => ({ conversations: kept(), hasMore: false });
export const create = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

export async function read(id) {
  const { chats } = await json("GET", session(id)).catch((error) => {
    if (error.status === 404 && isKept(id)) return { chats: [] };  // No turn has been saved yet.
    throw error;
  });
  return { lines: chats.map((c) => ({ role: c.sender === "me" ? "human" : "ai", text: c.content })) };
}

export async function remove(id) {
  await request("DELETE", session(id));
  localStorage.conversations = JSON.stringify(kept().filter((each) => each.id !== id));
}

export async function* send(id, { text, title }, signal) {
  // On any message, since another tab may have deleted the conversation, and this begins it anew.
  if (!isKept(id)) localStorage.conversations = JSON.stringify([{ id, title }, ...kept()]);
  for await (const [name, data] of events("chat-input/stream", { session_id: id, message: text }, signal)) {
    yield [name, { text: data.content }];
  }
}
