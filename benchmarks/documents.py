"""How reading grows with the length of a PDF or a web page."""

import subprocess
import sys
import tempfile
import timeit
from pathlib import Path
from statistics import median

from reportlab.pdfgen.canvas import Canvas

from helpers.documents import web

# Peak memory is read from outside Python, since PDFium allocates its own.
READ = """
import sys, time, threading, psutil
from helpers.documents import read_document
process, peak = psutil.Process(), 0
def watch():
    global peak
    while not time.sleep(0.005):
        peak = max(peak, process.memory_info().rss)
threading.Thread(target=watch, daemon=True).start()
read_document(sys.argv[2])
start = time.perf_counter()
read_document(sys.argv[1])
print(time.perf_counter() - start, peak)
"""


def measure() -> None:
    with tempfile.TemporaryDirectory() as folder:
        warm_up, short, long = (_pdf(Path(folder, f"{n}.pdf"), n) for n in (1, 20, 200))
        results = []
        for path in (short, long):
            command = [sys.executable, "-c", READ, str(path), str(warm_up)]
            runs = [subprocess.check_output(command).split() for _ in range(7)]
            seconds, memory = (median(float(run[index]) for run in runs) for index in (0, 1))
            print(f"{path.stem} pages: {seconds:.3f} s, peak {memory / 1e6:.0f} MB")
            results.append((seconds, memory))
    time_ratio, memory_ratio = (more / less for less, more in zip(*results, strict=True))
    print(f"{time_ratio:.1f} times the time, {memory_ratio:.2f} times the memory")
    few, many = _seconds_for_hidden_spans(20_000), _seconds_for_hidden_spans(200_000)
    print(f"HTML with 10 times the hidden spans: {many / few:.1f} times the time")


def _seconds_for_hidden_spans(count: int) -> float:
    markup = "<html><body><p>" + '<span style="display:none">x</span>word ' * count
    return min(timeit.repeat(lambda: web.text(markup), number=1, repeat=3))


def _pdf(path: Path, pages: int) -> Path:
    canvas = Canvas(str(path))
    for page in range(pages):
        for line in range(45):
            text = f"Clause {page:03}.{line:02}: the tenant shall keep the doors in good repair."
            canvas.drawString(50, 790 - 16 * line, text)
        canvas.showPage()
    canvas.save()
    return path
