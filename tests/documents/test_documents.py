"""The reader, on files that the tests make in each form that people have."""

import io
import os
import struct
import zipfile
import zlib
from concurrent.futures import ThreadPoolExecutor

import numpy
import pypdfium2
import pytest
from matplotlib.font_manager import findfont
from PIL import Image, ImageDraw, ImageFilter, ImageFont, ImageOps
from reportlab.lib.pdfencrypt import StandardEncryption
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas

from helpers.documents import DocumentError, limits, page_images, read_document

pytestmark = pytest.mark.slow

FONT = str(findfont("DejaVu Sans"))
ROWS = [("Shopping list", ""), ("Green apples", "12.50"), ("Brown bread", "3.75")]
TEXT = "Shopping list\nGreen apples 12.50\nBrown bread 3.75"
pdfmetrics.registerFont(TTFont("DejaVu", FONT))
pdfmetrics.registerFont(UnicodeCIDFont("HYSMyeongJo-Medium"))


def note(rows=ROWS):
    image = Image.new("L", (700, 300), "white")
    pen, font = ImageDraw.Draw(image), ImageFont.truetype(FONT, 34)
    for number, row in enumerate(rows):
        for column, cell in enumerate(row):
            pen.text((40 + 480 * column, 50 + 70 * number), cell, font=font, fill="black")
    return image


def ink(colour):
    image = Image.new("RGBA", note().size, colour)
    image.putalpha(ImageOps.invert(note()))
    return image


def write_pdf(path, *painters, size=(360, 200), **options):
    canvas = Canvas(str(path), pagesize=size, **options)
    for paint in painters:
        paint(canvas)
        canvas.showPage()
    canvas.save()
    return path


def typed(canvas):
    """Column by column and from the bottom up, as some programs draw a table."""
    for column in (1, 0):
        for number, row in reversed([*enumerate(ROWS)]):
            canvas.drawString(20 + 200 * column, 150 - 14 * number, row[column])


def typed_sideways(canvas):
    canvas.translate(200, 0)
    canvas.rotate(90)
    canvas.scale(0.6, 0.6)
    typed(canvas)


def scanned(canvas):
    canvas.drawImage(ImageReader(note()), 0, 20, 360, 154)


def texts(path):
    pages = read_document(path)
    assert [page.number for page in pages] == [*range(1, len(pages) + 1)]
    return [page.text for page in pages]


PICTURES = {
    "plain.png": lambda: note().convert("RGB"),
    "grey.jpg": note,
    "cmyk.jpg": lambda: note().convert("CMYK"),
    "photo.webp": note,
    "photo.heic": lambda: note().convert("RGB"),
    "palette.png": lambda: note().convert("RGB").quantize(8),
    "fax.tiff": lambda: note().convert("1", dither=Image.Dither.NONE),
    "deep.png": lambda: Image.fromarray(numpy.asarray(note()).astype("uint16") * 200 + 9000),
    "dark ink.png": lambda: ink("black"),
    "pale ink.png": lambda: ink("white"),
    "tilted.png": lambda: note().rotate(5, Image.Resampling.BICUBIC, True, fillcolor="white"),
    "sideways.png": lambda: note().rotate(90, expand=True),
    "upside down.png": lambda: note().rotate(180),
}


@pytest.mark.parametrize("name", PICTURES)
def test_every_kind_of_picture_gives_the_same_text(tmp_path, name):
    PICTURES[name]().save(tmp_path / name)
    assert texts(tmp_path / name) == [TEXT]


@pytest.mark.parametrize("suffix", ["jpg", "heic", "tiff"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_photo_is_turned_upright_by_its_exif(tmp_path, orientation, suffix):
    way = Image.Transpose
    undo = [None, way.FLIP_LEFT_RIGHT, way.ROTATE_180, way.FLIP_TOP_BOTTOM, way.TRANSPOSE,
            way.ROTATE_90, way.TRANSVERSE, way.ROTATE_270][orientation - 1]  # fmt: skip
    exif, path = Image.Exif(), tmp_path / f"photo.{suffix}"
    exif[0x0112] = orientation
    (note() if undo is None else note().transpose(undo)).save(path, exif=exif.tobytes())
    (page,) = page_images(path)
    difference = numpy.asarray(page.convert("L"), float) - numpy.asarray(note(), float)
    assert abs(difference).mean() < 3


def test_a_tiff_has_pages_and_a_phones_preview_is_not_one(tmp_path):
    others = {"save_all": True, "append_images": [note([]), note([("The end",)])]}
    note().save(tmp_path / "scan.tif", **others)
    note().save(tmp_path / "photo.jpg", format="MPO", **others)
    assert texts(tmp_path / "scan.tif") == [TEXT, "", "The end"]
    assert len([*page_images(tmp_path / "photo.jpg")]) == 1


def test_the_name_does_not_matter(tmp_path):
    note().save(tmp_path / "영수증 é (1).PDF", format="JPEG")
    assert texts(str(tmp_path / "영수증 é (1).PDF")) == [TEXT]
    assert texts(write_pdf(tmp_path / "scan.png", typed)) == [TEXT]


def test_a_pdf_of_typed_scanned_blank_and_sideways_pages(tmp_path):
    path = write_pdf(tmp_path / "a.pdf", typed, scanned, lambda canvas: None, typed_sideways)
    assert texts(path) == [TEXT, TEXT, "", TEXT]


@pytest.mark.parametrize("degrees", [90, 180, 270])
def test_a_rotated_pdf(tmp_path, degrees):
    with pypdfium2.PdfDocument(write_pdf(tmp_path / "a.pdf", typed, scanned)) as document:
        for page in document:
            page.set_rotation(degrees)
        document.save(tmp_path / "turned.pdf")
    assert texts(tmp_path / "turned.pdf") == [TEXT, TEXT]


def test_a_scan_with_a_stamp_is_read_and_a_searchable_scan_is_not_read_twice(tmp_path):
    def stamped(canvas):
        scanned(canvas)
        canvas.drawString(170, 6, "Page 7")
        canvas.setFont("HYSMyeongJo-Medium", 10)
        canvas.drawString(20, 185, "접수")

    def searchable(canvas):
        scanned(canvas)
        canvas.setFont("DejaVu", 17.5)
        for number, row in enumerate(ROWS[:2]):  # The last row was left out of the layer.
            for column, cell in enumerate(row):
                canvas.drawString(21 + 247 * column, 132 - 36 * number, cell, mode=3)

    path = write_pdf(tmp_path / "a.pdf", stamped, searchable)
    assert texts(path) == [f"접수\n{TEXT}\nPage 7", TEXT]


def test_a_text_layer_is_read_exactly(tmp_path):
    lines = ["Crème brûlée, Łódź", "a well-", "known cook", "저녁 메뉴는 김치찌개입니다"]

    def paint(canvas):
        for number, line in enumerate(lines):
            canvas.setFont("HYSMyeongJo-Medium" if number == 3 else "DejaVu", 12)
            canvas.drawString(20, 150 - 14 * number, line)

    assert texts(write_pdf(tmp_path / "a.pdf", paint)) == ["\n".join(lines)]


def test_a_restricted_pdf_opens_and_a_locked_one_says_so(tmp_path):
    restricted = StandardEncryption("", "owner", canCopy=0, canPrint=0)
    assert texts(write_pdf(tmp_path / "a.pdf", typed, encrypt=restricted)) == [TEXT]
    with pytest.raises(DocumentError, match="b.pdf: it is password-protected"):
        read_document(write_pdf(tmp_path / "b.pdf", typed, encrypt="secret"))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_text_as_editors_save_it(tmp_path, encoding):
    (tmp_path / "a.md").write_text("# Café\n\n- 김치\n", encoding=encoding, newline="\r\n")
    assert texts(tmp_path / "a.md") == ["# Café\n\n- 김치"]


def test_many_threads_can_read_at_once(tmp_path):
    path = write_pdf(tmp_path / "a.pdf", *[typed] * 20)
    with ThreadPoolExecutor(8) as pool:
        assert [*pool.map(texts, [path] * 16)] == [[TEXT] * 20] * 16


@pytest.mark.parametrize("suffix", ["png", "jpg", "webp", "heic", "tiff", "pdf"])
@pytest.mark.parametrize("kept", [0.5, 0.9])
def test_a_truncated_file(tmp_path, suffix, kept):
    path = tmp_path / f"a.{suffix}"
    note().save(path)
    path.write_bytes(path.read_bytes()[: int(path.stat().st_size * kept)])
    with pytest.raises(DocumentError, match="truncated|damaged"):
        read_document(path)


def test_a_tiff_cut_between_its_pages(tmp_path):
    path = tmp_path / "a.tiff"
    note().save(path, save_all=True, append_images=[note()], compression="tiff_lzw")
    path.write_bytes(path.read_bytes()[: int(path.stat().st_size * 0.7)])
    with pytest.raises(DocumentError, match="truncated"):
        read_document(path)


def word_file():
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr("word/document.xml", "<w:document/>")
    return buffer.getvalue()


def png_claiming(width, height):
    header = b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 0, 0, 0, 0)
    checked = header + struct.pack(">I", zlib.crc32(header))
    return b"\x89PNG\r\n\x1a\n\0\0\0\r" + checked + b"\0\0\0\0IDAT"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (word_file(), "unsupported kind"),
        ("Café".encode("cp1252"), "save other text as UTF-8"),
        (b"%PDF-1.4\nnonsense\n%%EOF", "PDF is damaged"),
        (png_claiming(13_000, 13_000), "150 megapixels"),
        (png_claiming(90_000, 90_000), "150 megapixels"),
    ],
    ids=["empty", "word", "cp1252", "pdf", "large", "huge"],
)
@pytest.mark.parametrize("read", [read_document, lambda path: [*page_images(path)]])
def test_a_file_that_cannot_be_read_says_why(tmp_path, content, cause, read):
    (tmp_path / "a").write_bytes(content)
    with pytest.raises(DocumentError, match=cause):
        read(tmp_path / "a")


def test_no_file_a_folder_and_the_limits_on_bytes_and_pages(tmp_path):
    (tmp_path / "big").touch()
    os.truncate(tmp_path / "big", limits.BYTES.most + 1)
    write_pdf(tmp_path / "long", *[lambda canvas: None] * (limits.PAGES.most + 1))
    causes = {"none": "does not exist", ".": "folder", "big": "500 MB", "long": "2,000 pages"}
    for name, cause in causes.items():
        with pytest.raises(DocumentError, match=cause):
            read_document(tmp_path / name)


def test_a_fifty_megapixel_photo_and_a_thin_strip(tmp_path):
    photo = Image.new("L", (8200, 6150), "white")
    photo.paste(note().resize((7000, 3000)), (500, 1500))
    photo.save(tmp_path / "photo.jpg")
    Image.new("L", (1, 60_000), "white").save(tmp_path / "strip.png")
    assert texts(tmp_path / "photo.jpg") + texts(tmp_path / "strip.png") == [TEXT, ""]


@pytest.mark.parametrize(
    "picture",
    [
        lambda: note().filter(ImageFilter.GaussianBlur(6)),
        lambda: note([("Список покупок на день 12",), ("Зелёные яблоки и хлеб",)]),
        lambda: note([("საყიდლების სია დღეს",), ("მწვანე ვაშლი და პური",)]),
    ],
    ids=["blurred", "russian", "georgian"],
)
def test_a_doubtful_scan_is_unreadable(tmp_path, picture):
    picture().save(tmp_path / "a.png")
    with pytest.raises(DocumentError, match="page 1 is unreadable"):
        read_document(tmp_path / "a.png")
