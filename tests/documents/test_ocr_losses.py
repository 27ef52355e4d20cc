"""What OCR cannot read is marked."""

import pytest
from matplotlib.font_manager import findfont
from PIL import Image, ImageDraw, ImageFilter, ImageFont

from helpers.documents import UNREAD, DocumentError, ocr_lines, read_document

pytestmark = pytest.mark.slow

FOREIGN = "მწვანე ვაშლი და პური"  # As unknown to the usual model as Hangul, and in a font we have.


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

    monkeypatch.setattr(ocr_lines, "engine", fail)
    with pytest.raises(DocumentError, match="scan: the computer ran out of memory"):
        scan("Too much")


def page_of(*lines, top=60):
    image = Image.new("L", (700, 500), "white")
    font = ImageFont.truetype(findfont("DejaVu Sans"), 26)
    ImageDraw.Draw(image).multiline_text((60, top), "\n".join(lines), font=font, spacing=50)
    return image


@pytest.mark.parametrize("radius", [9, 20])
def test_a_page_too_blurred_to_find_a_line_on_is_not_blank(tmp_path, radius):
    page_of(*["The scaffold costs 787 more"] * 3).filter(ImageFilter.GaussianBlur(radius)).save(
        tmp_path / "a.png"
    )
    (page,) = read_document(tmp_path / "a.png")
    assert set(page.text.split()) == {UNREAD} and UNREAD in page.problem


def test_a_blurred_line_under_a_sharp_one_is_marked(tmp_path):
    image = page_of("The scaffold costs 787 more", top=300).filter(ImageFilter.GaussianBlur(9))
    image.paste(page_of("Estimate for the roof").crop((0, 0, 700, 150)))
    image.save(tmp_path / "a.png")
    assert read_document(tmp_path / "a.png")[0].text == f"Estimate for the roof\n{UNREAD}"


def test_a_baht_sign_is_not_passed_off_as_a_letter(scan):
    assert UNREAD in scan("Thank you for your order", "Total ฿450.00").text


@pytest.mark.parametrize(("setting", "threads"), [("1", 1), ("", 0), ("4,2", 0)])  # 0: every core.
def test_the_number_of_threads_can_be_limited(monkeypatch, setting, threads):
    monkeypatch.setenv("OMP_NUM_THREADS", setting)
    detector = ocr_lines.engine.__wrapped__()._load_det_model().session.session
    assert detector.get_session_options().intra_op_num_threads == threads
