// Requests that carry the key, and replies that are server-sent events.
import { key } from "./account.js";

/** As JSON.parse, but a number keeps its digits, even if JavaScript would round it. */
export const parse = (text) => JSON.parse(text, (name, value, { source } = {}) =>
  typeof value === "number" && source && source !== String(value) ? JSON.rawJSON(source) : value);

export async function request(method, path, body, signal) {
  const headers = { "Content-Type": "application/json" };
  if (/^[ -~]+$/.test(key)) headers.Authorization = `Bearer ${key}`;
  const options = { method, headers, signal, body: JSON.stringify(body), cache: "no-store" };
  const response = await fetch(path, options).catch(() => {
    throw new Error("The service cannot be reached.");
  });
  if (response.ok) return response;
  const { status } = response;
  let { detail } = await response.json().catch(() => ({}));
  if (status === 401) detail = key ? "That key is wrong. Enter it again." : "Enter your key.";
  if (typeof detail !== "string") detail = `The service refused that, with status ${status}.`;
  throw Object.assign(new Error(detail), { status });
}

const PATIENCE = 60000;  // The page does one thing at a time, so none may take for ever.
export async function json(method, path, body) {
  return parse(await (await request(method, path, body, AbortSignal.timeout(PATIENCE))).text());
}

export async function* events(path, body, signal) {  // EventSource can neither POST nor send a key.
  const response = await request("POST", path, body, signal);
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  while (true) {
    const piece = await reader.read().catch(() => ({ done: true }));
    if (piece.done) throw new Error("The connection was lost.");
    const blocks = (rest + piece.value).split("\n\n");
    rest = blocks.pop();
    for (const block of blocks) {
      const [, name, data] = block.match(/event: (.*)\ndata: ([^\n]*)/) ?? [];
      if (name === "error") throw new Error(parse(data).detail);
      if (name === "done") return;
      if (name) yield [name, parse(data)];
    }
  }
}
