// Run by libraries.py. Imports what the lessons import, in the Python that the browser will use,
// and keeps the bytecode: compiling it in each reader's browser would take several times as long.
import { pathToFileURL } from "node:url";

const [folder, course] = process.argv.slice(2);
const { loadPyodide } = await import(pathToFileURL(`${folder}/python/pyodide.mjs`));
const python = await loadPyodide({ env: { COURSE_FOLDER: "/course" } });
python.mountNodeFS("/build", folder);
python.mountNodeFS("/course", course);
const script = `
import importlib, json, py_compile, sys, zipfile
from pathlib import Path

sys.dont_write_bytecode = True
sys.path += ["/build/stage", "/course", "/course/replay"]
UNCHECKED = {"doraise": True, "invalidation_mode": py_compile.PycInvalidationMode.UNCHECKED_HASH}


def loaded(folder):
    paths = {str(getattr(module, "__file__", "")) for module in [*sys.modules.values()]}
    return sorted(p.removeprefix(folder) for p in paths if p.startswith(folder) and p.endswith(".py"))


from website.browser import kernel

kernel.stand_in()
for name in kernel.FIRST:
    importlib.import_module(name)
    sys.stderr = sys.__stderr__  # The kernel takes it, and would swallow a traceback.
# A client and a traceback import more when they are first used.
sys.modules["langchain_openai"].ChatOpenAI(api_key="none")
for name in """
    langchain.agents langchain.agents.middleware langchain.chat_models langchain.messages
    langchain.tools langgraph.prebuilt langgraph.func langchain_core.runnables.graph
    langchain_core.tracers.event_stream langchain_core.tracers.root_listeners
    langchain_core.language_models.fake_chat_models anyio._backends._asyncio stack_data
    pygments.lexers.python pygments.formatters.terminal256 pygments.styles.default
""".split():
    importlib.import_module(name)
Path("/build/first.json").write_text(json.dumps(loaded("/build/stage/")))
for name in """
    langchain_anthropic langchain_ollama langchain_classic.agents langchain_tavily tavily fastapi
    langchain_community.tools.tavily_search langgraph.checkpoint.sqlite deepagents
""".split():
    importlib.import_module(name)

for name in loaded("/build/stage/"):
    py_compile.compile(f"/build/stage/{name}", **UNCHECKED)
with zipfile.ZipFile("/build/python/python_stdlib.zip", "a", zipfile.ZIP_DEFLATED) as library:
    for name in loaded("/lib/python314.zip/"):
        source = library.extract(name, "/tmp/library")
        library.write(py_compile.compile(source, source + "c", name, **UNCHECKED), name + "c")
`;
await python.runPythonAsync(script).catch((error) => {
  console.error(error.message); // Node's own report would quote the whole of Pyodide.
  process.exitCode = 1;
});
