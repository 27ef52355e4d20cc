// Requests that carry the key, and replies that are server-sent events.

export async function request(method, path, body, signal) {
  const key = localStorage.token ?? "";
  const headers = { "Content-Type": "application/json" };
  if (/^[ -~]+$/.test(key)) headers.Authorization = `Bearer ${key}`;
  const response = await fetch(path, { method, headers, signal, body: JSON.stringify(body) })
    .catch((error) => { throw signal?.aborted ? error : new Error("The service cannot be reached."); });
  if (response.ok) return response;
  const { status } = response;
  let { detail } = await response.json().catch(() => ({}));
  if (status === 401) detail = key ? "That key is wrong. Enter it again." : "Enter your key.";
  if (typeof detail !== "string") detail = `The service refused that, with status ${status}.`;
  throw Object.assign(new Error(detail), { status });
}

export const json = async (...given) => (await request(...given)).json();

export async function* events(path, body, signal) {  // EventSource can neither POST nor send a key.
  const response = await request("POST", path, body, signal);
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = "", piece; !(piece = await reader.read()).done; ) {
    const blocks = (rest + piece.value).split("\n\n");
    rest = blocks.pop();
    for (const block of blocks) {
      const [, name, data] = block.match(/event: (.*)\ndata: ([^\n]*)/) ?? [];
      if (name === "error") throw new Error(JSON.parse(data).detail);
      if (name === "done") return;
      if (name) yield [name, JSON.parse(data)];
    }
  }
  throw new Error("The connection was lost.");
}
