// JupyterLite's kernel loads this in place of Pyodide, in its worker. It starts the real one, with
// the course and its libraries in place, and tells page.mjs how far it has come.
import { gunzipSync, unzipSync } from "./fflate.mjs";
import { loadPyodide as loadReal } from "./pyodide.mjs";

const LIBRARIES = "/lib/python3.14/site-packages";
const page = new BroadcastChannel(import.meta.url);
const here = (name) => new URL(name, import.meta.url).href;

async function download(name, options) {
  const response = await fetch(here(name), options);
  if (!response.ok) throw new Error(`${name}: ${response.status}`);
  return response;
}

// An import cannot wait for a promise.
function downloadAtOnce(name) {
  const request = new XMLHttpRequest();
  request.open("GET", here(name), false);
  request.responseType = "arraybuffer";
  request.send();
  if (request.status !== 200) throw new Error(`${name}: ${request.status}. Reload the page.`);
  return request.response;
}

const unzip = (archive) => unzipSync(gunzipSync(new Uint8Array(archive)));

function write(python, folder, contents) {
  const made = new Set();
  for (const [name, content] of Object.entries(contents)) {
    const path = `${folder}/${name}`, parent = path.slice(0, path.lastIndexOf("/"));
    if (!made.has(parent)) python.FS.mkdirTree(parent);
    made.add(parent);
    python.FS.writeFile(path, content, { canOwn: true });
  }
}

async function start({ packages, ...options }) {
  const list = async (name) => (await download(name, { cache: "no-cache" })).json();
  const pack = async (name) => unzip(await (await download(name)).arrayBuffer());
  const [{ first, ...later }, { course }] = await Promise.all([list("libraries.json"), list("course.json")]);
  const env = { COURSE_FOLDER: "/course", COURSE_ON_MISS: "fail", HOME: "/home/pyodide" };
  const parts = [
    loadReal({ ...options, env }),
    pack(first),
    pack(course),
    import("./viz.mjs").then((viz) => viz.instance()),
  ];
  let done = 0;
  const step = () => page.postMessage({ done: ++done / (parts.length + 2) });
  const [python, libraries, files, graphviz] = await Promise.all(parts.map((part) => part.finally(step)));
  write(python, LIBRARIES, libraries);
  write(python, "/course", files);
  step();

  const fetchLibrary = (name) => {
    if (!Object.hasOwn(later, name)) return false;
    write(python, LIBRARIES, unzip(downloadAtOnce(later[name])));
    return delete later[name];
  };
  const draw = (source, engine) => graphviz.renderString(source, { engine, format: "svg" });
  python.runPython(`import sys; sys.path += ["/course", "/course/replay"]`);
  python.pyimport("website.browser.kernel").start(fetchLibrary, draw);
  return python;
}

export const loadPyodide = (options) =>
  start(options).catch((error) => {
    page.postMessage({ error: String(error) });
    throw error;
  });
