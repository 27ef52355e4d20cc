"""Korean scans, read by a real Tesseract. .ci/run installs it, and the font."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image, ImageDraw, ImageFont

from helpers.documents import UNREAD, korean, read_document

FONT = Path("/usr/share/fonts/opentype/noto/NotoSansCJK-Regular.ttc")
INSTALLED = FONT.exists() and korean.program()
pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not INSTALLED, reason="needs tesseract-ocr-kor and fonts-noto-cjk"),
]


@pytest.fixture
def scan(tmp_path):
    def read(*lines):
        image = Image.new("L", (600, 40 + 62 * len(lines)), "white")
        font = ImageFont.truetype(FONT, 30, index=1)
        ImageDraw.Draw(image).multiline_text((30, 20), "\n".join(lines), font=font, spacing=28)
        image.save(tmp_path / "scan.png")
        (page,) = read_document(tmp_path / "scan.png")
        return page

    return read


def test_a_receipt_in_korean_and_english(scan):
    lines = ["저녁 메뉴는 김치찌개입니다", "2026년 5월 4일", "합계 24,000원", "Thank you"]
    page = scan(*lines)
    assert (page.text.splitlines(), page.problem) == (lines, "")


def test_a_number_is_right_or_marked(scan):
    line = scan("Thank you for your order", "부가세 2,400원 (10%)").text.splitlines()[-1]
    assert line.startswith("부가세") and (line == "부가세 2,400원 (10%)" or UNREAD in line)


def test_chinese_is_not_taken_for_korean(scan):
    assert scan("今天的晚餐是鱼", "감사합니다").text == "今天的晚餐是鱼\n감사합니다"


def test_without_tesseract_korean_is_marked(scan, monkeypatch):
    monkeypatch.setattr(korean, "program", lambda: None)
    page = scan("Thank you for your order", "Come again soon", "합계 31,000원")
    assert UNREAD in page.text.splitlines()[-1] and UNREAD in page.problem


def run_command(**environment):
    command = [sys.executable, "-m", "helpers.documents.korean"]
    return subprocess.run(command, capture_output=True, text=True, env=os.environ | environment)


def test_the_command_names_the_program_that_it_found():
    assert run_command().stdout == f"Korean scans will be read with {korean.program()}\n"


def test_the_command_says_what_to_do_when_it_cannot_install(tmp_path):
    (tmp_path / "rattler.py").write_text("raise ImportError('no installer')")
    folders = os.pathsep.join([str(tmp_path), *sys.path])
    result = run_command(PATH="", XDG_CACHE_HOME=str(tmp_path), PYTHONPATH=folders)
    assert result.returncode == 1 and "apt install tesseract-ocr-kor" in result.stderr
