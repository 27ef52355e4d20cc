// The reader's work, which JupyterLite keeps in the browser's own database.
import { strToU8, zipSync } from "./python/fflate.mjs";

const text = (lines) => [lines ?? ""].flat().join("");
const code = (notebook) => JSON.stringify(notebook.cells.map((cell) => text(cell.source)));
const KERNEL = { name: "python3", display_name: "Python 3 (ipykernel)", language: "python" };

export async function published(path) {
  const response = await fetch(new URL(`files/${path}`, import.meta.url), { cache: "no-cache" });
  return response.ok ? response.json() : null;
}

// `report` is the pattern by which `course progress` knows a check's verdict.
export function solved(notebook, report) {
  const outputs = notebook.cells.flatMap((cell) => cell.outputs ?? []);
  const said = outputs.map((output) => text(output.text ?? output.data?.["text/plain"])).join("\n");
  const verdicts = [...said.matchAll(new RegExp(report, "gm"))];
  return verdicts.filter(([, , verdict]) => verdict === "passed").map(([, name]) => name);
}

// A new version of a lesson, with the reader's answers and their own cells where they were.
export function withAnswers(fresh, old) {
  const cells = [...fresh.cells];
  let place = 0;
  for (const cell of old.cells) {
    const answer = cell.metadata.course?.answer;
    const same = (each) => (answer ? each.metadata.course?.answer === answer : each.id === cell.id);
    const found = cells.findIndex(same);
    if (found >= 0) place = found;
    if (found >= 0 && answer) cells[found] = { ...cell, id: cells[found].id };
    if (!cell.metadata.course) cells.splice(++place, 0, cell);
  }
  return { ...fresh, cells };
}

// Keeps a notebook under the name that `course restore` would give it.
export async function setAside(contents, path, notebook) {
  const folder = await contents.get(path.slice(0, path.lastIndexOf("/")), { content: true });
  const taken = new Set(folder.content.map((file) => file.path));
  let spare, number = 0;
  do spare = path.replace(".ipynb", `-old${++number}.ipynb`);
  while (taken.has(spare));
  await contents.save(spare, { type: "notebook", format: "json", content: notebook });
}

// Only what the reader has changed, so that unpacking it replaces nothing else.
export async function zipped(contents) {
  const files = {};
  const add = async ({ path, type }) => {
    const { content } = await contents.get(path, { content: true });
    if (type === "directory") return Promise.all(content.map(add));
    const original = await published(path);
    if (type !== "notebook" || (original && code(original) === code(content))) return;
    content.metadata.kernelspec = KERNEL;
    files[path] = strToU8(JSON.stringify(content, null, 1));
  };
  await add({ path: "notebooks", type: "directory" });
  return Object.keys(files).length ? new Blob([zipSync(files)], { type: "application/zip" }) : null;
}
