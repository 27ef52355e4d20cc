"""What Word, a browser or a mail program shows must reach the text with the same meaning."""

import base64
import io
import random
from email.message import EmailMessage

import docx
import pypdfium2
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from matplotlib.font_manager import findfont
from PIL import Image, ImageDraw, ImageFont
from reportlab.pdfgen.canvas import Canvas

from helpers.documents import STRUCK_OUT, UNREAD, DocumentError, attached_xml, read_document

pytestmark = pytest.mark.slow

INVOICE = '<?xml version="1.0" encoding="ISO-8859-1"?><Invoice>Café</Invoice>'.encode("latin-1")


@pytest.fixture
def text(tmp_path):
    """The text of a file that must give no problem."""

    def read(data, name):
        (tmp_path / name).write_bytes(data)
        pages = read_document(tmp_path / name)
        assert not any(page.problem for page in pages)
        return "\n".join(page.text for page in pages)

    return read


def xml(markup):
    return parse_xml(f"<w:body {nsdecls('w', 'm')}>{markup}</w:body>")


def saved(document, **options):
    document.save(buffer := io.BytesIO(), **options)
    return buffer.getvalue()


def run(words, settings=""):
    return f'<w:r><w:rPr>{settings}</w:rPr><w:t xml:space="preserve">{words}</w:t></w:r>'


def numbered(level, number=90):
    return f'<w:numPr><w:ilvl w:val="{level}"/><w:numId w:val="{number}"/></w:numPr>'


def clause(words, level=0, number=90):
    return f"<w:p><w:pPr>{numbered(level, number)}</w:pPr>{run(words)}</w:p>"


def level(depth, kind, label, start=1):
    return (
        f'<w:lvl w:ilvl="{depth}"><w:start w:val="{start}"/><w:numFmt w:val="{kind}"/>'
        f'<w:lvlText w:val="{label}"/></w:lvl>'
    )


def word(body):
    """List 90 counts clauses, 91 starts them again, and 92 counts articles from IX."""
    document = docx.Document()
    document.part.numbering_part.element.extend(
        xml(f"""
        <w:abstractNum w:abstractNumId="90">{level(0, "decimal", "%1.")}
        {level(1, "decimal", "%1.%2")}{level(2, "lowerLetter", "(%3)")}</w:abstractNum>
        <w:abstractNum w:abstractNumId="92">{level(0, "upperRoman", "Article %1", start=9)}
        {level(1, "ganada", "%2.")}</w:abstractNum>
        <w:num w:numId="90"><w:abstractNumId w:val="90"/></w:num>
        <w:num w:numId="91"><w:abstractNumId w:val="90"/>
        <w:lvlOverride w:ilvl="0"><w:startOverride w:val="1"/></w:lvlOverride></w:num>
        <w:num w:numId="92"><w:abstractNumId w:val="92"/></w:num>""")
    )
    document.styles.element.extend(
        xml(f"""
        <w:style w:type="paragraph" w:styleId="Clause"><w:pPr>{numbered(0)}</w:pPr></w:style>
        <w:style w:type="paragraph" w:styleId="Big"><w:basedOn w:val="Clause"/></w:style>
        <w:style w:type="character" w:styleId="Old"><w:rPr><w:strike/></w:rPr></w:style>""")
    )
    document.element.body[:0] = xml(body)
    return saved(document)


def cells(*texts):
    return "".join(f"<w:tc><w:p>{run(words)}</w:p></w:tc>" for words in texts)


def rent(old):
    return f"<w:p>{run('Rent ')}{old}{run(' 787')}</w:p>"


WORD = {
    "1. Keys\n1.1 Fetch it\nA note\n2. Money\n2.1 Kept if\n(a) lost\n(b) bent\n2.2 Or\n(a) late": (
        clause("Keys") + clause("Fetch it", 1) + f"<w:p>{run('A note')}</w:p>" + clause("Money")
        + clause("Kept if", 1) + clause("lost", 2) + clause("bent", 2) + clause("Or", 1)
        + clause("late", 2)
    ),
    "1. One\n2. Two\n1. Again\n2. More": (
        clause("One") + clause("Two") + clause("Again", number=91) + clause("More", number=91)
    ),
    "Article IX Dogs\n가. Leads\nArticle X Cats": (
        clause("Dogs", number=92) + clause("Leads", 1, number=92) + clause("Cats", number=92)
    ),
    "1. Plain\n2. Styled": (
        clause("Plain") + f'<w:p><w:pPr><w:pStyle w:val="Big"/></w:pPr>{run("Styled")}</w:p>'
    ),
    "Rent [struck out: 940] 787": rent(run("9", "<w:strike/>") + run("40", "<w:strike/>")),
    "Rent [struck out: 941] 787": rent(run("941", "<w:dstrike/>")),
    "Rent [struck out: 942] 787": rent(run("942", '<w:rStyle w:val="Old"/>')),
    "Rent 943 787": rent(run("943", '<w:strike w:val="0"/>')),
    "Rent 787": rent(run("944", "<w:vanish/>")),
    "Rent is 787": rent(f"<w:del>{run('was')}</w:del><w:ins>{run('is')}</w:ins>"),
    "Rent for May 787": rent(f'<w:fldSimple w:instr="REF a">{run("for May")}</w:fldSimple>'),
    "Rent 12\n34 787": rent(run("12") + "<w:r><w:cr/></w:r>" + run("34")),
    "Rent $12.99 787": rent(run("$12") + run("99", '<w:vertAlign w:val="superscript"/>')),
    "Rent 950 787": rent(run("9", "<w:b/>") + run("50")),
    "Rent 七 (なな) 787": rent(
        f"<w:r><w:ruby><w:rt>{run('なな')}</w:rt><w:rubyBase>{run('七')}</w:rubyBase></w:ruby></w:r>"
    ),
    "Rent May 787": rent(
        '<w:r><w:fldChar w:fldCharType="begin"><w:ffData><w:ddList><w:result w:val="1"/>'
        '<w:listEntry w:val="April"/><w:listEntry w:val="May"/></w:ddList></w:ffData></w:fldChar>'
        '</w:r><w:r><w:fldChar w:fldCharType="end"/></w:r>'
    ),
    "Out | In\n| 787": (
        f"<w:tbl><w:tblGrid>{'<w:gridCol/>' * 2}</w:tblGrid><w:tr>{cells('Out', 'In')}</w:tr>"
        f'<w:tr><w:trPr><w:gridBefore w:val="1"/></w:trPr>{cells("787")}</w:tr></w:tbl>'
    ),
    "Room | Deposit | Rent\n| 200 | 787": (
        f"<w:tbl><w:tblGrid>{'<w:gridCol/>' * 3}</w:tblGrid>"
        f"<w:tr>{cells('Room', 'Deposit', 'Rent')}</w:tr>"
        f'<w:tr><w:trPr><w:gridBefore w:val="1"/></w:trPr>{cells("200", "787")}</w:tr></w:tbl>'
    ),
}  # fmt: skip


@pytest.mark.parametrize("expected", WORD)
def test_a_word_file_reads_as_word_shows_it(text, expected):
    assert text(word(WORD[expected]), "a.docx") == expected


def test_a_comment_follows_the_text_and_its_place_is_marked(text):
    document = docx.Document()
    price = document.add_paragraph("The roof costs ").add_run("940")
    document.add_comment(price, "Now 1,210.", author="Treasurer", initials="T")
    assert text(saved(document), "a.docx") == "The roof costs 940[T1]\nComment [T1]\nNow 1,210. ↑"


def test_a_letterhead_that_is_a_picture_is_read(text):
    picture = Image.new("L", (400, 80), "white")
    font = ImageFont.truetype(findfont("DejaVu Sans"), 30)
    ImageDraw.Draw(picture).text((20, 20), "Island Ferries", font=font)
    document = docx.Document()
    header = document.sections[0].header.paragraphs[0]
    header.add_run().add_picture(io.BytesIO(saved(picture, format="PNG")))
    document.add_paragraph("Dear Ann")
    assert text(saved(document), "a.docx") == "Island Ferries\nDear Ann"


@pytest.mark.parametrize(
    "inside",
    [
        "<m:oMath><m:r><m:t>x=2</m:t></m:r></m:oMath>",
        f"<w:new>{run('940')}</w:new>",
        "<w:altChunk/>",
    ],
)
def test_text_that_the_converter_skips_is_marked(tmp_path, inside):
    (tmp_path / "a.docx").write_bytes(word(rent(inside)))
    (page,) = read_document(tmp_path / "a.docx")
    assert page.text == f"Rent 787\n{UNREAD}" and UNREAD in page.problem


HTML = {
    "$12<sup>99</sup>": "$12.99",
    "<sup>$</sup><b>1,012</b><sup>99</sup>": "$1,012.99",
    "1.299<sup>50</sup> €": "1.299,50 €",
    '£7<span style="vertical-align: super">25</span>': "£7.25",
    "$12<small>.99</small>": "$12.99",
    "10<sup>12</sup> and 10<sup>-3</sup>": "10^12 and 10^-3",
    "1<sup>st</sup> of 3 m<sup>2</sup> of H<sub>2</sub>O": "1st of 3 m^2 of H2O",
    "(a+b)<sup>2</sup> 2<sup>n</sup> x<sup>n+1</sup> 10<sub>2</sub>": "(a+b)^2 2^n x^(n+1) 10_2",
    "<style>.a{display:none} p .b{display:inline}</style><p><i class=a>2</i><i class='a b'>3": "3",
    "<style>i{display:none!important}</style>1<i style='display:block'>2</i>": "1",
    "<style>i{visibility:hidden}</style>1<i style='visibility:visible'>2</i><i>3</i>": "12",
    "<style>@media print{i{display:none}} @media screen{b{display:none}}</style><i>1</i><b>2": "1",
    "<style>@media (max-width:600px){i{display:none}}</style><i>1</i>": "1",
    "<style>i::before{content:'-'} b::after{content:' PAID'}</style><b>940</b>": "940 PAID",
    "<table><tr><td>Out<td>In<tr><td><td>Wages</table>": "Out | In\n| Wages",
    "£34 <del>£49</del>": "£34 [struck out: £49]",
    "<s>a [b]</s> <strike>c</strike>": "[struck out: a (b)] [struck out: c]",
    '<i style="text-decoration: line-through">49</i> 34': "[struck out: 49] 34",
    '<style>a:x, p .was {text-decoration: line-through}</style><p><i class="was">49</i> 34': (
        "[struck out: 49] 34"
    ),
    '<table><tr style="text-decoration:line-through"><td>Tar<td>3<tr><td>Rope<td>9</table>': (
        "[struck out: Tar] | [struck out: 3]\nRope 9"
    ),
    '<ol start="4"><li>Keys<ol type="a"><li>lost<li>bent</ol><li value="9">Dogs</ol>': (
        "4. Keys\na. lost\nb. bent\n9. Dogs"
    ),
    "<dl><dt>Total</dt><dd>940</dd><dt>12 May</dt></dl>": "Total\n940\n12 May",
    "9<span hidden>1</span>40<sup>&#1;</sup>": "940",
    "?a=1&amp;copy=2 &amp;amp; &lt;b&gt;": "?a=1&copy=2 &amp; <b>",
}


@pytest.mark.parametrize("markup", HTML)
def test_html_reads_as_a_browser_shows_it(text, markup):
    assert text(f"<html><body>{markup}</body></html>".encode(), "a.html") == HTML[markup]


def test_the_pattern_for_struck_out_text_leaves_what_stands(text):
    shown = text(b"<html><del>a]b</del>34<del>49</del>", "a.html")
    assert STRUCK_OUT.sub("", shown) == "34"


@pytest.mark.parametrize(
    ("declared", "used", "words"),
    [
        ("iso-8859-1", "cp1252", "The café’s awning is 940 €"),
        ("windows-1252", "cp1252", "940 €"),
        ("ks_c_5601-1987", "cp949", "똠얌꿍 24,000원"),
        ("cp949", "cp949", "똠얌꿍"),
        ("gb2312", "gbk", "朱镕基"),
        ("shift_jis", "cp932", "①髙橋"),
        ("us-ascii", "utf-8", "Café"),
    ],
)
def test_an_encoding_means_what_it_does_to_mail_programs(text, declared, used, words):
    body = base64.b64encode(words.encode(used)).decode()
    mail = (
        f"Subject: =?{declared}?B?{body}?=\nContent-Type: text/plain; charset={declared}\n"
        f"Content-Transfer-Encoding: base64\n\n{body}"
    )
    assert text(mail.encode(), "a.eml") == f"Subject: {words}\n{words}"
    page = f'<html><meta charset="{declared}"><p>{words}'
    assert text(page.encode(used), "a.html") == words


def test_bytes_that_do_not_fit_the_declared_encoding_are_marked(tmp_path):
    (tmp_path / "a.eml").write_bytes(b"Content-Type: text/plain; charset=utf-8\n\nIt is 940 \x80")
    (page,) = read_document(tmp_path / "a.eml")
    assert page.text == f"It is 940 {UNREAD}" and "encoding" in page.problem


def mail_with(name, data):
    message = EmailMessage()
    message["Subject"] = "Bill"
    message.set_content("It cost 940.")
    message.add_attachment(data, "application", "octet-stream", filename=name)
    return bytes(message)


def test_a_picture_without_words_does_not_stop_its_mail(tmp_path):
    noise = Image.frombytes("L", (96, 96), random.Random(0).randbytes(96 * 96))
    (tmp_path / "a.eml").write_bytes(mail_with("avatar.png", saved(noise, format="PNG")))
    message, avatar = read_document(tmp_path / "a.eml")
    assert message.text == "Subject: Bill\nIt cost 940." and not message.problem
    assert (avatar.text, avatar.problem) == ("Attachment: avatar.png", "")


def pdf_with(name, data):
    canvas = Canvas(plain := io.BytesIO())
    canvas.drawString(20, 20, "Total 18.40")
    canvas.save()
    with pypdfium2.PdfDocument(plain.getvalue()) as document:
        document.new_attachment(name).set_data(data)
        return saved(document)


@pytest.mark.parametrize(
    "make",
    [
        lambda: INVOICE,
        lambda: pdf_with("factur-x.xml", INVOICE),
        lambda: mail_with("invoice", INVOICE),
        lambda: mail_with("old.eml", mail_with("a.pdf", pdf_with("factur-x.xml", INVOICE))),
    ],
    ids=["alone", "pdf", "mail", "pdf in a forwarded mail"],
)
def test_attached_xml_is_found_unchanged(text, tmp_path, make):
    assert UNREAD not in text(make(), "file")
    assert attached_xml(tmp_path / "file") == [INVOICE]


def test_an_empty_attachment_does_not_stop_its_pdf(tmp_path):
    (tmp_path / "a.pdf").write_bytes(pdf_with("notes.txt", b""))
    page, notes = read_document(tmp_path / "a.pdf")
    assert page.text == "Total 18.40" and "notes.txt is marked [unread]" in notes.problem


def test_a_pdfs_other_attachments_are_further_pages(text, tmp_path):
    shown = text(pdf_with("terms.html", b"<?xml version='1.0'?><html>Pay by May</html>"), "a.pdf")
    assert shown == "Total 18.40\nAttachment: terms.html\nPay by May"
    assert attached_xml(tmp_path / "a.pdf") == []
    (tmp_path / "a.pdf").write_bytes(pdf_with("a.xml", INVOICE)[:-100])
    with pytest.raises(DocumentError, match="truncated"):
        attached_xml(tmp_path / "a.pdf")


@pytest.mark.parametrize("encoding", ["cp1252", "euc-kr", "iso-2022-jp"])
def test_a_pages_encoding_is_declared_and_never_guessed(text, encoding):
    words = {"cp1252": "señora", "euc-kr": "녹차", "iso-2022-jp": "緑茶"}[encoding]
    assert text(f'<html><meta charset="{encoding}">{words}'.encode(encoding), "a.html") == words
    with pytest.raises(DocumentError, match="does not say its encoding"):
        text("<html>señora".encode("cp1252"), "a.html")
