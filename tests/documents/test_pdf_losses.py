"""What a PDF shows must reach the text, in the order in which a person reads it."""

import textwrap

import pypdfium2
import pytest
from matplotlib.font_manager import findfont
from matplotlib.textpath import TextPath
from PIL import Image, ImageDraw, ImageFont
from reportlab.lib.styles import ParagraphStyle
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Paragraph

from helpers.documents import UNREAD, DocumentError, Page, ocr_lines, page_images, read_document

pytestmark = pytest.mark.slow

PROSE = [
    "The ferry leaves the north pier at dawn, and calls at each of the islands before it turns "
    "for home with the post and whatever the farmers have to sell.",
    "Passengers who bring a bicycle should come early, since there is room for only 12 of them "
    "on the deck and the crew will not wait for anyone who is late.",
    "In winter the crossing is often rough, so the captain may choose to stay in the harbour "
    "until the wind has dropped and the sea is calm once more.",
]


@pytest.fixture
def pdf(tmp_path):
    def write(*painters):
        canvas = Canvas(str(tmp_path / "a.pdf"), pagesize=(600, 400))
        for paint in painters:
            paint(canvas)
            canvas.showPage()
        canvas.save()
        return tmp_path / "a.pdf"

    return write


def lines(path):
    (page,) = read_document(path)
    assert not page.problem
    return page.text.splitlines()


def slip(text):
    image = Image.new("L", (500, 160), "white")
    font = ImageFont.truetype(findfont("DejaVu Sans"), 34)
    ImageDraw.Draw(image).text((20, 25), text, font=font, spacing=25)
    return ImageReader(image)


def letter(canvas):
    for number, line in enumerate(textwrap.wrap(" ".join(PROSE), 90)):
        canvas.drawString(20, 380 - 14 * number, line)
    canvas.drawString(20, 20, "Yours, Ann")


@pytest.mark.parametrize("in_a_form", [False, True])
def test_a_scan_pasted_among_text_is_read_in_its_place(pdf, in_a_form):
    def paint(canvas):
        letter(canvas)
        canvas.translate(200, 100)
        if in_a_form:
            canvas.beginForm("slip")
        canvas.drawImage(slip("Fare 18.40\nBicycle 3.00"), 0, 0, 150, 48)
        if in_a_form:
            canvas.endForm()
            canvas.doForm("slip")

    assert lines(pdf(paint))[-3:] == ["Fare 18.40", "Bicycle 3.00", "Yours, Ann"]


def test_a_pasted_scan_that_cannot_be_read_is_marked(pdf):
    def paint(canvas):
        letter(canvas)
        canvas.drawImage(slip("Список покупок на день\nЗелёные яблоки и хлеб"), 20, 100, 250, 80)

    (page,) = read_document(pdf(paint))
    assert page.text.endswith(f"{UNREAD}\nYours, Ann") and UNREAD in page.problem


def test_the_other_pages_can_be_had_when_one_is_unreadable(pdf):
    def cover(canvas):
        canvas.drawImage(slip("Список покупок на день\nЗелёные яблоки и хлеб"), 0, 0, 200, 64)
        canvas.setPageSize((200, 64))

    path = pdf(cover, lambda canvas: canvas.drawString(20, 20, "Chapter one"))
    with pytest.raises(DocumentError, match="page 1 is unreadable"):
        read_document(path)
    first, second = read_document(path, partial=True)
    assert first.text == "[unreadable page]" and "confidence" in first.problem
    assert second == Page(2, "Chapter one")
    with pytest.raises(DocumentError, match="page 1 is unreadable"):
        read_document(pdf(cover, lambda canvas: None), partial=True)


def test_a_forms_values_stand_beside_their_labels(pdf):
    def paint(canvas):
        form = canvas.acroForm
        canvas.drawString(20, 350, "Name: ____________ Town: ____________")
        form.textfield(name="name", value="Zoë", x=60, y=345, width=70, height=18)
        form.textfield(name="town", value="Ely", x=185, y=345, width=70, height=18)
        for y, label in [(320, "Return"), (290, "Dog"), (260, "Class"), (230, "Note")]:
            canvas.drawString(20, y, label)
        form.checkbox(name="return", checked=True, x=90, y=315, size=16)
        form.checkbox(name="dog", checked=False, x=90, y=285, size=16)
        form.choice(
            name="class",
            value="2",
            options=[("First", "1"), ("Second", "2")],
            x=90,
            y=255,
            height=18,
        )
        form.textfield(name="secret", value="internal", x=20, y=100, annotationFlags="hidden")
        canvas.freeTextAnnotation("By the window", "/Helv 12 Tf", Rect=(90, 225, 200, 243))

    assert lines(pdf(paint)) == [
        "Name: ____________ Zoë Town: ____________ Ely",
        "Return [x]",
        "Dog [ ]",
        "Class | Second",
        "Note | By the window",
    ]


def test_a_forms_values_survive_merging_and_are_in_its_picture(pdf, tmp_path):
    def paint(canvas):
        canvas.acroForm.textfield(name="sum", value="18.40", x=90, y=345, height=18)

    assert next(page_images(pdf(paint))).convert("L").getextrema()[0] < 100

    def labelled(canvas):
        canvas.drawString(20, 350, "Fare")
        paint(canvas)

    with pypdfium2.PdfDocument(pdf(labelled)) as source, pypdfium2.PdfDocument.new() as merged:
        merged.import_pages(source)
        merged.save(tmp_path / "merged.pdf")
    assert lines(tmp_path / "merged.pdf") == ["Fare 18.40"]


def write_objects(path, *objects):
    numbered = "".join(f"{n} 0 obj\n{body}\nendobj\n" for n, body in enumerate(objects, 1))
    path.write_text(f"%PDF-1.7\n{numbered}trailer<</Root 1 0 R>>\n%%EOF", encoding="ascii")
    return path


def stream(body):
    return f"<</Length {len(body)}>>stream\n{body}\nendstream"


def mismapped(path, ranges, words="The single fare is 18.40) ' (and dogs travel for nothing"):
    """A heading in a sound font, and more in one whose map has these ranges, one to a line."""
    count = len(ranges.splitlines())
    return write_objects(
        path,
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        "<</Type/Page/Parent 2 0 R/MediaBox[0 0 220 90]/Contents 4 0 R/Resources<</Font<<"
        "/A<</Type/Font/Subtype/Type1/BaseFont/Times-Roman>>"
        "/B<</Type/Font/Subtype/Type1/BaseFont/Helvetica/ToUnicode 5 0 R>>>>>>>>",
        stream(f"BT 20 TL 10 65 Td /A 12 Tf (Ferry) Tj /B 12 Tf ({words}) ' ET"),
        stream(f"begincmap {count} beginbfrange {ranges} endbfrange endcmap"),
    )


WRONG_MAPS = {
    "private": "<21> <7A> <E100>",
    "shifted": "<21> <7A> <0024>",
    "cyrillic": "<21> <7A> <0410>",
    "chinese": "<21> <7A> <4E00>",
    "box drawing": "<21> <7A> <2521>",
    "arrows": "<21> <7A> <2190>",
    "only digits as symbols": "<30> <39> <2600>",
    "8 as 1": "<38> <38> <0031>",
    "d as h": "<64> <64> <0068>",
}


@pytest.mark.parametrize("name", WRONG_MAPS)
def test_text_with_a_wrong_font_map_is_read_from_its_look(tmp_path, name):
    (page,) = read_document(mismapped(tmp_path / "a.pdf", WRONG_MAPS[name]))
    assert page.text == "Ferry\nThe single fare is 18.40\nand dogs travel for nothing"
    assert "wrong characters" in page.problem


def test_a_wrong_digit_is_found_though_the_digit_that_it_claims_is_right_elsewhere(tmp_path):
    path = mismapped(tmp_path / "a.pdf", "<39> <39> <0031>", "Room 1150 costs 950 or $9")
    assert read_document(path)[0].text == "Ferry\nRoom 1150 costs 950 or $9"


def test_a_sound_map_is_believed_when_a_damaged_font_draws_nonsense(tmp_path):
    path = mismapped(tmp_path / "a.pdf", "<23> <23> <0074>", "Fac#ure bou#ique 18.40")
    assert lines(path) == ["Ferry", "Facture boutique 18.40"]


def test_a_sound_font_map_is_believed_where_letters_look_alike(tmp_path):
    words = "Il10O IBAN GB29 NWBK 6016 l1I S5 Z2"
    assert lines(mismapped(tmp_path / "a.pdf", "<21> <7A> <0021>", words)) == ["Ferry", words]


def test_a_wrong_font_map_that_ocr_cannot_mend_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(ocr_lines, "SURE", 1.1)
    with pytest.raises(DocumentError, match="font maps the text to the wrong characters"):
        read_document(mismapped(tmp_path / "a.pdf", WRONG_MAPS["private"]))


def test_an_arabic_ligature_keeps_the_order_of_its_letters(tmp_path):
    """Each code stands for a glyph, from the left. "b" is the ligature of lam and alef."""
    glyphs = {"a": "م", "b": "لا", "c": "س", "d": "ل", "e": "ا"}
    ranges = [
        f"<{ord(c):X}> <{ord(c):X}> [<{x.encode('utf-16-be').hex()}>]" for c, x in glyphs.items()
    ]
    path = mismapped(tmp_path / "a.pdf", "\n".join(ranges), "12.50 abcde")
    assert lines(path) == ["Ferry", "السلام 12.50"]


def test_struck_out_words_raised_cents_and_comments(pdf):
    def paint(canvas):
        canvas.drawString(20, 350, "Rent 940 787")
        canvas.line(48, 354, 69, 354)
        canvas.drawString(20, 320, "Underlined")
        canvas.line(20, 318, 80, 318)
        canvas.drawString(20, 290, "On a chart")
        canvas.line(0, 294, 500, 294)
        price = canvas.beginText(20, 260)
        price.textOut("Total $12")
        price.setFont("Helvetica", 8)
        price.setRise(3)
        price.textOut("99")
        canvas.drawText(price)
        canvas.textAnnotation("Now 1,210", Rect=(20, 220, 40, 240))

    assert lines(pdf(paint)) == [
        "Rent [struck out: 940] 787",
        "Underlined",
        "On a chart",
        "Total $12.99",
        "[comment: Now 1,210]",
    ]


def test_words_that_a_reviewer_struck_out(tmp_path):
    path = mismapped(tmp_path / "a.pdf", "<21> <21> <0021>", "Rent 940 787")
    strike = "<</Subtype/StrikeOut/Rect[38 42 59 56]/QuadPoints[38 56 59 56 38 42 59 42]>>"
    path.write_text(path.read_text().replace("/Contents", f"/Annots[{strike}]/Contents"))
    assert lines(path) == ["Ferry", "Rent [struck out: 940] 787"]


def test_a_stamp_is_read(tmp_path):
    path = write_objects(
        tmp_path / "a.pdf",
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        "<</Type/Page/Parent 2 0 R/MediaBox[0 0 220 90]/Contents 4 0 R/Resources<</Font<</A"
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"
        "/Annots[<</Subtype/Stamp/Rect[10 5 130 45]/AP<</N 5 0 R>>>>]>>",
        stream("BT 10 65 Td /A 12 Tf (Fare 18.40) Tj ET"),
        stream("BT 10 12 Td /A 16 Tf (CANCELLED) Tj ET").replace("<<", "<</BBox[0 0 120 40]"),
    )
    assert lines(path) == ["Fare 18.40", "CANCELLED"]


def test_a_scan_under_a_page_of_text_is_read(pdf):
    def paint(canvas):
        page = Image.new("L", (1200, 800), "white")
        font = ImageFont.truetype(findfont("DejaVu Sans"), 34)
        ImageDraw.Draw(page).text((60, 500), "Slates 940.00", font=font)
        canvas.drawImage(ImageReader(page), 0, 0, 600, 400)
        letter(canvas)

    assert lines(pdf(paint))[-2:] == ["Slates 940.00", "Yours, Ann"]


def test_words_that_were_turned_into_curves_are_read(pdf):
    def paint(canvas):
        letter(canvas)
        drawn = canvas.beginPath()
        for outline in TextPath((20, 150), "Fare 18.40", size=20).to_polygons():
            drawn.moveTo(*outline[0])
            for point in outline[1:]:
                drawn.lineTo(*point)
        canvas.drawPath(drawn, stroke=0, fill=1)

    assert lines(pdf(paint))[-2:] == ["Fare 18.40", "Yours, Ann"]


def test_a_dynamic_form_is_refused(tmp_path):
    path = write_objects(
        tmp_path / "a.pdf",
        "<</Type/Catalog/Pages 2 0 R/NeedsRendering true/AcroForm<</XFA 4 0 R/Fields[]>>>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        "<</Type/Page/Parent 2 0 R/MediaBox[0 0 200 90]>>",
        stream("<xdp/>"),
    )
    with pytest.raises(DocumentError, match="XFA form"):
        read_document(path)


@pytest.mark.parametrize(("count", "drop"), [(2, 0), (2, 6), (3, 0)])
def test_columns_of_prose_are_read_one_after_another(pdf, count, drop):
    title = "A short guide to the ferry for all those who are visiting the islands this year"
    columns = [textwrap.wrap(text, 32) for text in PROSE[:count]]

    def paint(canvas):
        canvas.drawString(20, 370, title)
        for row in range(6):  # Drawn across the page, so the order of drawing is no help.
            for number, column in enumerate(columns):
                if row < len(column):
                    canvas.drawString(
                        20 + 190 * number, 350 - 14 * row - drop * number, column[row]
                    )
        canvas.drawString(20, 260, "Single fare")
        canvas.drawString(210, 260, "18.40")

    assert lines(pdf(paint)) == [title, *sum(columns, []), "Single fare 18.40"]


def test_scanned_columns_with_a_narrow_gutter(pdf, tmp_path):
    def paint(canvas):
        canvas.setPageSize((330, 90))
        for number, text in enumerate(PROSE[:2]):
            paragraph = Paragraph(text, ParagraphStyle("justified", alignment=4))
            paragraph.drawOn(canvas, 10 + 162 * number, 80 - paragraph.wrap(150, 80)[1])

    with pypdfium2.PdfDocument(pdf(paint)) as document:
        document[0].render(scale=2.3).to_pil().save(tmp_path / "scan.png")
    assert " ".join(lines(tmp_path / "scan.png")) == " ".join(PROSE[:2])


def grid(rows):
    def paint(canvas):
        for number, row in enumerate(rows):
            for column, cell in enumerate(row):
                draw = canvas.drawRightString if cell[:1].isdigit() else canvas.drawString
                x = 20 + column * 560 / len(row) + 30 * cell[:1].isdigit()
                draw(x, 350 - 16 * number, cell)

    return paint


@pytest.mark.parametrize(
    "rows",
    [
        [("mending the roof of the boat shed,", "940.00")] * 4,
        [("Cancelling a booking:", "Free until the day before.")] * 4,
        [("rope for the mooring, tarred", "sent by the morning boat, paid", "9.00")] * 4,
        [("Item", "Qty", "Price"), ("Rope", "2", "9.00"), ("Tax", "", "1"), ("Total", "", "10")],
    ],
    ids=["amounts", "terms", "long cells", "totals"],
)
def test_a_tables_rows_stay_whole(pdf, rows):
    assert lines(pdf(grid(rows))) == [" ".join(filter(None, row)) for row in rows]


@pytest.mark.parametrize(
    "table",
    [
        "Date | Item | Out | In\nMay | Rent | 940 |\nJune | Wages | | 787",
        "Out | In\n| 787",
        "Name | Mon | Tue\nAnn | 3 | 4\nBob | | 5",
        "| Mon | Tue\nAnn | 3 | 4\nBob | 6 | 5",
        "May | Rent | 940 |\nJune | Wages | | 787",
        "Harbour Chandlers Limited | The Island Ferry Company\nNorth Pier | Quay Street",
        "Apples | Bread | Cheese\nDates | Eggs | Figs",
    ],
)
def test_bars_show_blank_cells_and_keep_texts_apart(pdf, table):
    rows = [[cell.strip() for cell in line.split("|")] for line in table.splitlines()]
    assert lines(pdf(grid(rows))) == table.splitlines()


def test_a_table_keeps_its_columns_over_the_page(pdf):
    first = grid([("Item", "Out", "In"), ("Rent", "940", ""), ("Wages", "", "787")])
    second = grid([("Raffle", "", "62"), ("Hall hire", "", "75")])
    assert read_document(pdf(first, second))[1].text == "Raffle | | 62\nHall hire | | 75"


def test_a_pdf_may_follow_a_servers_stray_lines(pdf):
    path = pdf(lambda canvas: canvas.drawString(20, 20, "Ferry"))
    path.write_bytes(b"Warning: no cookie\n" + path.read_bytes())
    assert lines(path) == ["Ferry"]


def test_a_logos_words_do_not_fall_between_the_lines_of_a_name(pdf):
    logo = Image.new("RGB", (400, 200), "white")
    font = ImageFont.truetype(findfont("DejaVu Sans"), 48)
    ImageDraw.Draw(logo).text((10, 10), "Safe\nTrade\nMember", "black", font)

    def paint(canvas):
        canvas.drawString(50, 350, "Harrow and Dale")
        canvas.drawString(50, 322, "Sweeping Company")
        canvas.drawImage(ImageReader(logo), 400, 310, 120, 60)

    (page,) = read_document(pdf(paint))
    assert "Safe Trade Member" in page.text
