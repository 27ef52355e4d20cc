// The bar above a notebook in JupyterLite: how far Python has started, and the reader's work.
import * as work from "./work.mjs";

const here = (name) => new URL(name, import.meta.url).href;
const path = new URLSearchParams(location.search).get("path") ?? "";
const { lessons, words, report } = await (await fetch(here("lessons.json"), { cache: "no-cache" })).json();
const lesson = lessons[path] ?? { language: "en" };
const say = (phrase) => words[lesson.language][phrase] ?? phrase;
const pageOf = (name) => here(`../${name.replace(/\.(md|ipynb)$/, "").replace(/README$/, "index")}.html`);
const addressOf = (name) => (name in lessons ? here(`notebooks/index.html?path=${name}`) : pageOf(name));

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}
const button = (label, onclick) => make("button", { onclick }, say(label));

async function until(condition) {
  while (!condition()) await new Promise((resolve) => setTimeout(resolve, 50));
  return condition();
}

// ---- The bar is shown at once, and its buttons wait for the notebook.

const meter = make("progress", { value: 0.05, ariaLabel: say("Starting Python") });
const status = make("span", { role: "status" }, meter, say("Starting Python"));
const bar = make(
  "nav",
  { id: "course-bar", lang: lesson.language },
  make("a", { href: path in lessons ? pageOf(path) : here("../index.html") }, `← ${say("The course")}`),
  button("Run all", runAll),
  button("My progress", showProgress),
  button("Download my work", download),
  button("Start afresh", startAfresh),
  status,
);
document.body.prepend(bar);
new ResizeObserver(() => {
  document.body.style.setProperty("--course-bar", `${bar.offsetHeight}px`);
  dispatchEvent(new Event("resize"));
}).observe(bar);

new BroadcastChannel(here("python/start.mjs")).onmessage = ({ data: { done, error } }) => {
  if (!meter.isConnected) return; // It is from another tab.
  if (error) status.replaceChildren(`${say("Python did not start. Reload the page.")} (${error})`);
  else meter.value = Math.max(meter.value, done);
};

const opened = (async () => {
  const { context } = await until(() => window.jupyterapp?.shell.currentWidget);
  await context.ready;
  return { context, contents: jupyterapp.serviceManager.contents };
})();

const started = opened.then(async ({ context }) => {
  const isOld = lesson.release && context.model.getMetadata("course")?.release !== lesson.release;
  if (isOld) {
    const renew = button("This lesson has changed: move my answers to the new version", async () => {
      await replace(work.withAnswers);
      renew.remove();
    });
    status.before(Object.assign(renew, { className: "urgent" }));
  }
  const kernel = await until(() => context.sessionContext.session?.kernel);
  await kernel.requestIsComplete({ code: "" }); // Only a Python that has started can answer.
  status.replaceChildren(say("Ready. Your work is saved in this browser."));
});

// JupyterLite has only the notebooks, so any other link leads to its page on the site.
opened.then(() => {
  const { commands } = jupyterapp, execute = commands.execute.bind(commands);
  commands.execute = async (command, link) =>
    command.endsWith(":handle-local-link")
      ? void open(addressOf(link.path) + (link.path in lessons ? "" : (link.id ?? "")))
      : execute(command, link);
});

// ---- The buttons

function tell(...children) {
  const dialog = make("dialog", { className: "course", onclose: () => dialog.remove() }, ...children);
  dialog.append(button("Close", () => dialog.close()));
  document.body.append(dialog);
  dialog.showModal();
}

async function runAll() {
  await started;
  const notebook = jupyterapp.shell.currentWidget.content, place = notebook.activeCellIndex;
  notebook.widgets.forEach((cell) => notebook.select(cell));
  jupyterapp.commands.execute("notebook:run-cell"); // The menu's Run All jumps to the last cell.
  notebook.deselectAll();
  notebook.activeCellIndex = place;
}

async function saved() {
  const { context, contents } = await opened;
  if (context.model.dirty) await context.save();
  return contents;
}

async function showProgress() {
  const contents = await saved(), all = Object.entries(lessons).filter(([, each]) => each.exercises.length);
  const notebooks = await Promise.all(all.map(([name]) => contents.get(name, { content: true })));
  const solved = new Set(notebooks.flatMap(({ content }) => work.solved(content, report)));
  // Each lesson once, in the reader's language if it has that.
  const shown = all.filter(([, each]) => ["en", lesson.language].includes(each.language));
  const rows = [...new Map(shown.map((entry) => [entry[1].exercises[0], entry])).values()].map(
    ([name, { title, exercises }]) => make(
      "tr", {},
      make("td", {}, make("a", { href: addressOf(name) }, title)),
      make("td", {}, `${exercises.filter((each) => solved.has(each)).length} / ${exercises.length}`),
    ),
  );
  tell(make("h2", {}, say("My progress")), make("table", {}, ...rows));
}

async function download() {
  const archive = await work.zipped(await saved());
  if (!archive) return tell(make("p", {}, say("You have not changed any notebook yet.")));
  make("a", { href: URL.createObjectURL(archive), download: "my-work.zip" }).click();
  tell(make("p", {}, say("Unpack my-work.zip in your copy of the course, my-course/, and `course progress` will count it.")));
}

async function startAfresh() {
  if (confirm(say("Start this lesson afresh? Your present version will be kept in Download my work."))) {
    await replace((fresh) => fresh);
  }
}

async function replace(combine) {
  const { context, contents } = await opened;
  const fresh = await work.published(path), old = context.model.toJSON();
  if (!fresh) return tell(make("p", {}, say("The site does not have this lesson.")));
  await work.setAside(contents, path, old);
  context.model.fromJSON(combine(fresh, old));
  await context.save();
  await context.sessionContext.restartKernel();
}
