"""Word files, mail and web pages give their text, not their source."""

import io
import zipfile
from email.message import EmailMessage

import docx
import pytest
from docx.oxml.ns import nsdecls
from matplotlib.font_manager import findfont
from PIL import Image, ImageDraw, ImageFont
from reportlab.pdfgen.canvas import Canvas

from helpers.documents import UNREAD, DocumentError, limits, page_images, read_document

pytestmark = pytest.mark.slow


@pytest.fixture
def read(tmp_path):
    def read(content, name="file"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_document(tmp_path / name)

    return read


def texts(pages):
    assert not any(page.problem for page in pages)
    return [page.text for page in pages]


def saved(document):
    buffer = io.BytesIO()
    document.save(buffer)
    return buffer.getvalue()


def word_with(name, content):
    buffer = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(saved(docx.Document()))) as source,
        zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive,
    ):
        for part in set(source.namelist()) - {name}:
            archive.writestr(part, source.read(part))
        archive.writestr(name, content)
    return buffer.getvalue()


def mail(text="See the bill.", **options):
    message = EmailMessage()
    message["From"], message["Subject"] = "Zoë <zoe@example.com>", "Café"
    message.set_content(text, **options)
    return message


HEAD = "From: Zoë <zoe@example.com>\nSubject: Café\n"


def test_a_word_file_with_a_header_a_table_and_a_pasted_scan(read, tmp_path):
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "Island Ferries"
    document.sections[0].footer.paragraphs[0].text = "Account\t1234"
    document.add_paragraph("Dear Zoë, 1 < 2")
    table = document.add_table(0, 3)
    for row in [("Item", "Out", "In"), ("Rent\nfor May", "940", ""), ("Wages", "", "787")]:
        for cell, text in zip(table.add_row().cells, row, strict=True):
            cell.text = text
    picture = Image.new("L", (300, 80), "white")
    font = ImageFont.truetype(findfont("DejaVu Sans"), 30)
    ImageDraw.Draw(picture).text((20, 20), "Fare 18.40", font=font)
    picture.save(tmp_path / "slip.png")
    document.add_picture(str(tmp_path / "slip.png"))
    assert texts(read(saved(document))) == [
        "Island Ferries\nDear Zoë, 1 < 2\nItem | Out | In\nRent for May | 940 |\nWages | | 787\n"
        "Fare 18.40\nAccount 1234"
    ]
    assert not [*page_images(tmp_path / "file")]


def test_a_chart_in_a_word_file_is_marked(read):
    document = docx.Document()
    drawing = f"<w:drawing {nsdecls('w', 'c')}><c:chart/></w:drawing>"
    document.add_paragraph().add_run().element.append(docx.oxml.parse_xml(drawing))
    (page,) = read(saved(document))
    assert page.text == UNREAD and "chart" in page.problem


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: word_with("word/document.xml", "<w:doc"), "Word file is damaged"),
        (lambda: word_with("word/document.xml", " " * (limits.MARKUP.most + 1)), "20 MB"),
        (lambda: word_with("word/document.xml", "<a>" * 5000 + "</a>" * 5000), "too deeply"),
        (lambda: saved(docx.Document())[:9000], "damaged"),
        (lambda: "<html><body>" + "<div>" * 5000 + "lost", "too deeply"),
        (lambda: "<html><script>draw()</script></html>", "has no text"),
        (lambda: r"{\rtf1\ansi Hello}", "unsupported kind"),
        (lambda: bytes(mail()).replace(b'utf-8"', b'none"'), "cannot be decoded as none"),
    ],
    ids=["broken", "bomb", "deep word", "cut", "deep html", "script", "rtf", "charset"],
)
def test_bad_input_is_refused_with_its_cause(read, make, cause):
    with pytest.raises(DocumentError, match=cause):
        read(make())


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "windows-1252"])
def test_a_web_page_gives_what_a_browser_shows(read, encoding):
    page = f"""<!-- saved --><!DOCTYPE html><meta charset="{encoding}"><style>p {{}}</style>
    <h1>Café</h1><script>go()</script><p style="display: none">old <b>price</b></p>
    <p>Due:&nbsp;<b>9</b>40 &euro;<br>Name <input value="Ann"></p>"""
    assert texts(read(page.encode(encoding))) == ["Café\nDue: 940 €\nName Ann"]


def test_tables_in_a_table_that_lays_out_the_page(read):
    page = """<table><tr><td><p>Your bill</p><table><caption>May</caption>
    <tr><th>Day<th>Item<th>Price<tr><td rowspan=2>Mon<td>Rope<td>9<tr><td>Tar<td>3
    <tr><td colspan=2>Total<td>12</table>Thanks</td><td>Call us</td></tr></table>Bye"""
    assert texts(read(page, "a.html")) == [
        "Your bill\nMay\nDay | Item | Price\nMon | Rope | 9\n| Tar | 3\nTotal 12\nThanks\n"
        "Call us\nBye"
    ]


@pytest.mark.parametrize(
    "text",
    [
        "# Notes\n\n```\n%PDF-1.4\n1 0 obj\nendobj\nstartxref\n9\n%%EOF\n```",
        "%PDF-1.7 is how such a file begins.",
        '<p align="center">Logo</p>\n\n# Title',
        "From: Ann\nSubject: Lunch\n\nAt one?",
        "BMW service: 940 for the brakes and the oil",
        "P1 is the first car park",
    ],
)
def test_text_that_only_resembles_another_kind(read, text):
    assert texts(read(text, "notes.md")) == [text]


@pytest.mark.parametrize(
    ("charset", "cte"), [("utf-8", "base64"), ("latin-1", "quoted-printable"), ("utf-8", "8bit")]
)
def test_a_mail_is_decoded(read, charset, cte):
    assert texts(read(bytes(mail("Crème: 9", charset=charset, cte=cte)))) == [HEAD + "Crème: 9"]


def test_a_mails_attachments_are_its_further_pages(read):
    canvas = Canvas(bill := io.BytesIO())
    canvas.drawString(20, 20, "Total 18.40")
    canvas.save()
    message = mail("View this in a browser")
    message.add_alternative("<p>Here is <b>the bill</b></p>", subtype="html")
    message.add_attachment(bill.getvalue(), "application", "pdf", filename="../bill.pdf")
    message.add_attachment(mail("Forwarded"))
    message.add_attachment(b"\0\1", "application", "zip", filename="more.zip")
    *pages, last = read(bytes(message))
    assert texts(pages) == [
        HEAD + "Here is the bill",
        "Attachment: ../bill.pdf\nTotal 18.40",
        f"Attachment: message/rfc822\n{HEAD}Forwarded",
    ]
    assert last.text == f"Attachment: more.zip\n{UNREAD}" and "unsupported kind" in last.problem
    with pytest.raises(DocumentError, match="mail is truncated"):
        read(bytes(message)[:-300])


def test_mail_forwarded_past_the_limit_is_marked(read):
    message = mail()
    for _ in range(limits.ATTACHMENT_DEPTH):
        inner, message = message, mail()
        message.add_attachment(inner)
    assert "nested too deeply" in read(bytes(message))[-1].problem
