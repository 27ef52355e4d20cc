"""What OCR cannot read is marked, and the model for Korean is fetched only on request."""

import shutil
from pathlib import Path
from types import SimpleNamespace

import numpy
import pytest
import rapidocr
from matplotlib.font_manager import findfont
from PIL import Image, ImageDraw, ImageFont
from rapidocr.utils.download_file import DownloadFile, DownloadFileException

from helpers.documents import UNREAD, DocumentError, engine, korean, read_document

FOREIGN = "მწვანე ვაშლი და პური"  # As unknown to the usual model as Hangul, and in a font we have.


@pytest.fixture(autouse=True)
def no_model_for_korean(tmp_path, monkeypatch):
    monkeypatch.setattr(korean, "MODEL", tmp_path / "models" / "korean.onnx")


@pytest.fixture
def scan(tmp_path):
    def read(*lines, kind="PNG"):
        image = Image.new("RGB", (560, 30 + 50 * len(lines)), "white")
        font = ImageFont.truetype(findfont("DejaVu Sans"), 26)
        for number, line in enumerate(lines):
            ImageDraw.Draw(image).text((30, 20 + 50 * number), line, "black", font)
        image.save(tmp_path / "scan", kind)
        (page,) = read_document(tmp_path / "scan")
        return page

    return read


def test_a_line_in_another_script_is_marked_and_the_rest_is_kept(scan):
    page = scan("Thank you for your order", FOREIGN, "Total 12.50")
    first, second, third = page.text.splitlines()
    assert (first, third) == ("Thank you for your order", "Total 12.50")
    assert UNREAD in second and UNREAD in page.problem


def test_vietnamese_is_marked_wherever_an_accent_may_be_lost(scan):
    page = scan("Tổng cộng: 940.000", "Cảm ơn quý khách", "Tiền mua hàng", "Tel 555 0199")
    assert [UNREAD in line for line in page.text.splitlines()] == [True, True, True, False]
    assert "940.000" in page.text and UNREAD in page.problem


def test_a_won_sign_is_not_a_w_and_known_accents_are_not_marked(scan):
    lines = ["Total ₩45,000", "Form W2, 60W bulb", "Crème brûlée, São João 20%"]
    page = scan(*lines)
    assert (page.text.splitlines(), page.problem) == (lines, "")


@pytest.mark.parametrize("kind", ["GIF", "BMP", "AVIF", "JPEG2000", "PPM"])
def test_other_kinds_of_picture(scan, kind):
    assert scan("Total 12.50", kind=kind).text == "Total 12.50"


@pytest.mark.parametrize("error", [MemoryError(), RuntimeError("Failed to allocate memory")])
def test_running_out_of_memory_is_a_clear_error(scan, monkeypatch, error):
    def fail():
        raise error

    monkeypatch.setattr(engine, "usual", fail)
    with pytest.raises(DocumentError, match="scan: the computer ran out of memory"):
        scan("Too much")


def test_a_doubtful_line_goes_to_the_model_for_korean(scan, monkeypatch):
    def recognise(crops):
        blank = numpy.full((30, 60, 3), 255, "uint8")
        letters = SimpleNamespace(line_txt_len=10, word_cols=[[2, 7]], confs=[1, 1])
        assert len(crops) == 1
        return SimpleNamespace(txts=["합계"], scores=[0.99], word_results=[letters], imgs=[blank])

    def only_upright(crops):
        monkeypatch.setattr(stand_in, "recognize_txt", engine.usual().recognize_txt)
        return recognise(crops)

    stand_in = SimpleNamespace(recognize_txt=only_upright)
    monkeypatch.setattr(korean, "reader", lambda: stand_in)
    page = scan("Thank you for your order", FOREIGN)
    assert (page.text, page.problem) == ("Thank you for your order\n합계", "")


def test_the_model_is_fetched_once_and_only_on_request(scan, monkeypatch):
    stand_in = next((Path(rapidocr.__file__).parent / "models").glob("*rec*.onnx"))
    scan("Total 12.50")
    asked = []

    def download(request):
        asked.append(request)
        shutil.copy(stand_in, request.save_path)

    monkeypatch.setattr(DownloadFile, "run", download)
    assert UNREAD in scan("Paid in full today", FOREIGN).text and not asked
    assert korean.fetch().is_file() and korean.reader()
    assert UNREAD in scan("Paid in full today", FOREIGN).text
    (request,) = asked
    assert "korean_PP-OCRv5" in request.file_url and request.sha256


def test_half_a_download_is_not_kept(monkeypatch):
    def download(request):
        request.save_path.write_bytes(b"half")
        raise DownloadFileException("no connection")

    monkeypatch.setattr(DownloadFile, "run", download)
    with pytest.raises(DocumentError, match="Cannot fetch the model for Korean: no connection"):
        korean.fetch()
    assert not [*korean.MODEL.parent.iterdir()]
