"""The search of a folder, on files that each test writes."""

import os
import unicodedata
from dataclasses import replace

import httpx
import pytest

from service.documents import Documents, document_routes, reading
from service.testing import User
from service.tests.small_agent import small_agent

PICTURE = "q 600 0 0 800 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID 80> EI Q "
HANDBOOK = """# Handbook

## Parking

Bicycles are parked in the café's cellar.

```sh
# not a heading
```

## Holidays

Everyone has 25 days.
"""
KOREAN = {
    "honey.md": "꿀은 실온에 둡니다.",
    "apples.md": "사과를 상자에 담아 보냅니다.",
    "delivery.md": "3만 원부터 무료배송을 해 드립니다.",
    "refunds.md": "환불은 영수증이 있어야 가능합니다.",
    "manual.md": "설명서는 PDF로 받을 수 있습니다.",
    "tea.md": "차는 끓는 물을 식혀서 우립니다.",
}


def words(text):
    return f"BT /F 12 Tf 50 700 Td ({text}) Tj ET"


def pdf(*pages):
    """A PDF with these drawing commands on its pages."""
    font = "<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"
    kids = " ".join(f"{3 + 2 * n} 0 R" for n in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>"]
    for drawing in pages:
        page = f"/Parent 2 0 R/MediaBox[0 0 600 800]/Resources{font}"
        objects.append(f"<</Type/Page{page}/Contents {len(objects) + 2} 0 R>>")
        objects.append(f"<</Length {len(drawing)}>>stream\n{drawing}\nendstream")
    body = "".join(f"{n} 0 obj\n{each}\nendobj\n" for n, each in enumerate(objects, start=1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF".encode()


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "documents").mkdir()
    return tmp_path / "documents"


@pytest.fixture
def documents(folder):
    opened = Documents(folder)
    yield opened
    opened.close()


def titles(documents, query):
    return [passage.title for passage in documents.search(query).passages]


def ask(documents, query):
    call = {"type": "tool_call", "id": "1", "name": "search_documents", "args": {"query": query}}
    return documents.tool().invoke(call)


def test_a_passage_names_its_section_or_page(folder, documents):
    (folder / "handbook.md").write_text(HANDBOOK, "utf-8")
    (folder / "fire #2.PDF").write_bytes(pdf(words("Smoke alarms"), "", words("Exits are green.")))
    assert titles(documents, "Where do I park my bicycle?") == ["handbook.md, Handbook > Parking"]
    assert titles(documents, "holiday") == ["handbook.md, Handbook > Holidays"]
    reply = ask(documents, "the exit")
    source = {"title": "fire #2.PDF, page 3", "url": "documents/fire%20%232.PDF#page=3"}
    assert reply.artifact == {"sources": [source | {"text": "Exits are green."}], "unreadable": []}
    assert "Exits are green." in reply.text


@pytest.mark.parametrize(
    "query", ["What is the wifi password?", "", '" OR * NEAR(', "주차는 되나요?"]
)
def test_it_says_when_nothing_matches(folder, documents, query):
    (folder / "handbook.md").write_text(HANDBOOK + "\n휴가는 나눠 써도 되나요? 됩니다.", "utf-8")
    reply = ask(documents, query)
    assert "hold no answer" in reply.text and reply.artifact["sources"] == []


@pytest.mark.parametrize(
    ("query", "name"),
    [
        ("꿀을 어디에 보관하나요?", "honey.md"),
        ("꿀", "honey.md"),
        ("사과", "apples.md"),
        ("사과도 파나요?", "apples.md"),
        ("배송비는 얼마입니까?", "delivery.md"),
        ("환불하고 싶어요", "refunds.md"),
        ("pdf가 있나요?", "manual.md"),
        ("차를 마시려면?", "tea.md"),
    ],
)
def test_korean_is_found_whatever_its_particle(folder, documents, query, name):
    for file, text in KOREAN.items():
        (folder / file).write_text(text, "utf-8")
    assert titles(documents, query)[0] == name


@pytest.mark.parametrize(
    ("text", "query"),
    [
        ("返品は三十日以内です。", "返品できますか"),
        ("वापसी तीस दिन में", "वापसी?"),
        ("Возврат", "возврат"),
    ],
)
def test_other_scripts_are_found(folder, documents, text, query):
    (folder / "a.md").write_text(text, "utf-8")
    assert titles(documents, query) == ["a.md"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_from_windows_or_macos_reads_the_same(folder, documents, encoding):
    name, text = (unicodedata.normalize("NFD", each) for each in ("안내.md", "# Café\r\n\r\n환불"))
    (folder / name).write_bytes(text.encode(encoding))
    [passage] = documents.search("cafe 환불은").passages
    assert (passage.title, passage.text) == ("안내.md, Café", "# Café\n\n환불")


def test_a_word_that_is_broken_across_lines_is_found(folder, documents):
    (folder / "a.pdf").write_bytes(pdf(words("Ask for a reim-) Tj 0 -14 Td (bursement today.")))
    assert titles(documents, "reimbursement") == ["a.pdf, page 1"]


def test_the_end_of_a_long_file_is_found(folder, documents):
    (folder / "long.txt").write_text("Nothing happened today. " * 5000 + "The key is in the shed.")
    [passage] = documents.search("shed").passages
    assert "The key is in the shed." in passage.text and len(passage.text) <= 800


def test_it_follows_a_file_that_is_added_changed_and_removed(folder, documents):
    (folder / "team").mkdir()
    (folder / "other.md").write_text("Lunch is at noon.")
    file = folder / "team/door.md"
    assert titles(documents, "code") == []
    file.write_text("The code is 1234.")
    assert "1234" in ask(documents, "code").text
    file.write_text("The code is 9876.")
    os.utime(file, (0, 0))  # As when an older copy is put back.
    assert [each.text for each in documents.search("code").passages] == ["The code is 9876."]
    file.unlink()
    assert titles(documents, "code") == [] and titles(documents, "lunch") == ["other.md"]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("scan.pdf", pdf(PICTURE), "scan or picture on page 1"),
        ("stamped.pdf", pdf(words("Terms"), PICTURE + words("Scanned")), "picture on page 2"),
        ("broken.pdf", b"%PDF-1.4 and no more", "damaged"),
        ("empty.pdf", b"", "damaged"),
        ("empty.md", b"\n", "is empty"),
        ("old.txt", "환불 안내".encode("cp949"), "save it as UTF-8"),
        ("terms.docx", b"PK", "only Markdown, text and PDF"),
        ("huge.md", b"x" * 2**21, "over 1 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_read_is_named(
    folder, documents, caplog, monkeypatch, name, content, cause
):
    monkeypatch.setattr(reading, "MAX_MEGABYTES", 1)
    (folder / name).write_bytes(content)
    (folder / ".DS_Store").write_bytes(b"\0")
    (folder / "good.md").write_text("Lunch is at noon.")
    reply = ask(documents, "lunch")
    [problem] = reply.artifact["unreadable"]
    assert problem.startswith(name) and cause in problem
    assert problem in reply.text and "noon" in reply.text and name in caplog.text
    (folder / name).unlink()
    assert documents.search("lunch").unreadable == []


@pytest.mark.skipif(os.name == "nt", reason="Making a link needs a privilege there.")
def test_links_are_followed_once_and_a_broken_one_is_named(folder, documents, tmp_path):
    (tmp_path / "wiki").mkdir()
    (tmp_path / "wiki/lunch.md").write_text("Lunch is at noon.")
    (tmp_path / "wiki/back").symlink_to(folder)
    (folder / "wiki").symlink_to(tmp_path / "wiki")
    (folder / "gone.md").symlink_to(tmp_path / "nothing")
    assert titles(documents, "lunch") == ["wiki/lunch.md"]
    assert documents.search("lunch").unreadable == ["gone.md: it cannot be opened"]


def test_a_folder_that_has_gone_is_an_error_and_not_an_empty_result(folder, documents):
    folder.rmdir()
    with pytest.raises(FileNotFoundError):
        documents.search("lunch")


def test_a_source_opens_only_for_a_user_and_only_from_the_folder(start, folder, documents):
    (folder / "안내 #1.md").write_text("<script>lunch</script>", "utf-16")
    (folder / "menu.pdf").write_bytes(pdf(words("Dinner")))
    for private in (folder / ".draft.md", folder / "page.html", folder.parent / "outside.md"):
        private.write_text("private")
    user = User(start(agent=replace(small_agent(), routes=document_routes(folder))))

    text, menu = (documents.search(query).passages[0].url for query in ("lunch", "dinner"))
    assert user.http.get(text).text == "<script>lunch</script>"
    assert user.http.get(text).headers["content-type"] == "text/plain; charset=utf-8"
    assert user.http.get(menu).content == (folder / "menu.pdf").read_bytes()
    assert httpx.get(f"{user.service.url}/{menu}", trust_env=False).status_code == 401
    for name in (".draft.md", "page.html", "..%2Foutside.md", "missing.md"):
        assert user.http.get(f"documents/{name}").status_code == 404
