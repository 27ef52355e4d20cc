"""The search of a folder, on files that each test writes."""

import os
import threading
import tracemalloc
import unicodedata
from dataclasses import replace

import httpx
import openpyxl
import pytest

from service.documents import Documents, document_routes, listing, meaning, reading, search
from service.testing import User, until
from service.tests.small_agent import small_agent

HANDBOOK = """# Handbook

## Parking

Bicycles are parked in the café's cellar.

```sh
# not a heading
```

## Holidays

Everyone has 25 days.
"""
DAYS = {"Germany": 30, "Canada": 10}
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
        ("broken.pdf", b"%PDF-1.4\nand no more", "truncated"),
        ("empty.pdf", b"", "is empty"),
        ("empty.md", b"\n", "is empty"),
        ("old.txt", "환불 안내".encode("cp949"), "as UTF-8"),
        ("terms.docx", b"PK\0", "damaged"),
        ("terms.doc", b"Terms", "it is not text"),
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
    for private in (folder / ".draft.md", folder / "key.pem", folder.parent / "outside.md"):
        private.write_text("private")
    user = User(start(agent=replace(small_agent(), routes=document_routes(folder))))

    text, menu = (documents.search(query).passages[0].url for query in ("lunch", "dinner"))
    assert user.http.get(text).text == "<script>lunch</script>"
    assert user.http.get(text).headers["content-type"] == "text/plain; charset=utf-8"
    assert user.http.get(menu).content == (folder / "menu.pdf").read_bytes()
    (folder / "page.html").write_text("<script>lunch</script>")
    assert user.http.get("documents/page.html").headers["content-type"].endswith("octet-stream")
    assert httpx.get(f"{user.service.url}/{menu}", trust_env=False).status_code == 401
    for name in (".draft.md", "key.pem", "..%2Foutside.md", "missing.md"):
        assert user.http.get(f"documents/{name}").status_code == 404


def test_what_a_pdf_shows_is_what_is_found(folder, documents):
    cents = "BT /F 12 Tf 50 700 Td (A mouse costs $12) Tj /F 7 Tf 4 Ts (99) Tj ET"
    (folder / "prices.pdf").write_bytes(pdf(cents))
    assert documents.search("mouse").passages[0].text == "A mouse costs $12.99"


@pytest.mark.parametrize("kind", ["md", "csv", "html", "xlsx", "pdf"])
def test_a_row_of_a_long_table_keeps_the_names_of_its_columns(folder, documents, kind):
    rows = [["Model", "Weekday", "Weekend"], *([f"van{n}", n, n + 7] for n in range(100, 220))]
    path = folder / f"rates.{kind}"
    if kind == "xlsx":
        book = openpyxl.Workbook()
        for row in [["Rates for 2027"], *rows]:
            book.active.append(row)
        book.save(path)
    elif kind == "pdf":
        cells = [
            "".join(
                f"BT /F 10 Tf {50 + 120 * x} {750 - 11 * (y % 62)} Td ({cell}) Tj ET "
                for x, cell in enumerate(row)
            )
            for y, row in enumerate(rows)
        ]
        path.write_bytes(pdf("".join(cells[:62]), "".join(cells[62:])))
    else:
        forms = {"md": "| {} | {} | {} |", "csv": "{},{},{}", "html": "<tr><td>{}<td>{}<td>{}"}
        text = "\n".join(forms[kind].format(*row) for row in rows)
        path.write_text(f"<!doctype html><table>{text}</table>" if kind == "html" else text)
    [passage] = documents.search("van219").passages
    assert "Weekend" in passage.text.splitlines()[0] and "van100" not in passage.text


def test_a_long_list_takes_little_more_memory_than_its_text(folder):
    (path := folder / "list.md").write_text("".join(f"- item {n}: tea\n" for n in range(30_000)))
    tracemalloc.start()
    passages = reading.read("list.md", path).passages
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert "item 29999" in passages[-1].text and peak < 25 * path.stat().st_size


def test_a_slow_file_is_named_and_holds_up_no_other(folder, documents, monkeypatch):
    (folder / "lunch.md").write_text("Lunch is at noon.")
    documents.search("lunch")
    read, may_read = reading.read, threading.Event()
    monkeypatch.setattr(reading, "read", lambda *given: may_read.wait(60) and read(*given))
    monkeypatch.setattr(search, "PATIENCE", 0)
    (folder / "slow.md").write_text("Dinner is at six.")
    found = documents.search("lunch or dinner")
    assert len(found.passages) == 1 and found.unreadable == ["slow.md: it is still being read"]
    may_read.set()
    until(lambda: titles(documents, "dinner") == ["slow.md"])


@pytest.mark.skipif(os.name == "nt", reason="Making a link needs a privilege there.")
def test_folders_that_link_to_each_other_are_listed_once(folder):
    for name in "abcde":
        (folder / name).mkdir()
        (folder / name / "page.md").write_text("Hello")
        for other in "abcde":
            (folder / name / f"to {other}").symlink_to(folder / other)
    assert [*listing.files_in(folder)] == [f"{name}/page.md" for name in "abcde"]


def test_a_folder_that_is_removed_during_a_search_is_passed_over(folder, documents, monkeypatch):
    (folder / "old").mkdir()
    (folder / "lunch.md").write_text("Lunch is at noon.")
    scan = os.scandir

    def remove_and_scan(path):
        if path == folder / "old":
            path.rmdir()
        return scan(path)

    monkeypatch.setattr(os, "scandir", remove_and_scan)
    assert titles(documents, "lunch") == ["lunch.md"]


def test_meaning_finds_other_words_and_words_still_find_a_code_or_korean(folder):
    pages = {"vehicles.md": "Vehicles may be left behind the warehouse.", "e41.md": "Error QX-41."}
    for name, text in (pages | KOREAN | {"lunch.md": "Lunch is at noon."}).items():
        (folder / name).write_text(text, "utf-8")
    documents = Documents(folder, by_meaning=True)
    assert titles(documents, "Where do I park my car?")[0] == "vehicles.md"
    assert titles(documents, "qx-41")[0] == "e41.md"
    assert titles(documents, "환불하고 싶어요") == ["refunds.md"]


def test_a_restart_reads_and_embeds_only_what_has_changed(folder, monkeypatch):
    for name in ("lunch", "dinner", "secret"):
        (folder / f"{name}.md").write_text(f"The {name} is at noon.")
    Documents(folder, by_meaning=True).close()
    (folder / "dinner.md").write_text("Dinner is at six.")
    (folder / "lunch.md").touch()
    (folder / "secret.md").unlink()
    embed, embedded = meaning.embed, []
    monkeypatch.setattr(meaning, "embed", lambda text: embedded.append(text) or embed(text))
    documents = Documents(folder, by_meaning=True)
    assert embedded == ["dinner.md\nDinner is at six."]
    assert titles(documents, "midday meal")[0] == "lunch.md"
    with open(os.environ["AGENT_DOCUMENTS_CACHE"], "rb") as kept:
        assert b"The secret" not in kept.read()


def test_a_cache_that_is_damaged_or_cannot_be_written_loses_nothing(folder, monkeypatch, tmp_path):
    (folder / "lunch.md").write_text("Lunch is at noon.")
    (tmp_path / "damaged").write_text("No database. " * 100)
    for cache in ("damaged", "damaged/below"):
        monkeypatch.setenv("AGENT_DOCUMENTS_CACHE", str(tmp_path / cache))
        assert titles(Documents(folder), "lunch") == ["lunch.md"]


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("only-for.txt", "utf-8"),
        ("Only For.TXT.txt", "utf-16"),
        ("only-for - Copy (2).txt", "utf-8-sig"),
    ],
)
def test_a_limited_folder_is_hidden_from_the_search_its_notes_and_the_download(
    start, folder, documents, name, encoding
):
    (folder / "pay/board").mkdir(parents=True)
    (folder / "pay/bands.md").write_text("The salary is 90.")
    (folder / "pay/board/chief.md").write_text("Her salary is 300.")
    (folder / "pay/layoffs.pdf").touch()
    assert len(titles(documents, "salary")) == 2
    (folder / "pay" / name).write_bytes("Managers \r\nhr, people\r\n".encode(encoding))
    (folder / "pay/board/only-for.txt").write_text("board")
    if os.name != "nt":
        (folder / "shortcut.md").symlink_to(folder / "pay/board/chief.md")
    service = start(agent=replace(small_agent(), routes=document_routes(folder)))
    for groups, count in {(): 0, ("board",): 0, ("people",): 1, ("managers", "board"): 2}.items():
        found, user = documents.search("salary", groups), User(service, groups=groups)
        assert len({each.text for each in found.passages}) == count
        assert bool(found.unreadable) == bool(count)
        files = ["pay/bands.md", "pay/board/chief.md", f"pay/{name}"]
        assert sum(user.http.get(f"documents/{each}").is_success for each in files) == count
    (folder / "pay" / name).write_bytes(b"\xff")
    assert documents.search("salary", ["managers", "board"]).passages == []


@pytest.mark.skipif(os.name == "nt", reason="Making a link needs a privilege there.")
def test_a_share_that_limited_folders_link_to_is_only_for_their_groups(folder, documents, tmp_path):
    (tmp_path / "share").mkdir()
    (tmp_path / "share/pay.md").write_text("The salary is 90.")
    for group in ("hr", "managers"):
        (folder / group).mkdir()
        (folder / group / "only-for.txt").write_text(group)
        (folder / group / "pay").symlink_to(tmp_path / "share")
    (folder / "a").symlink_to(folder / "hr/pay")
    (folder / "shortcut.md").symlink_to(folder / "hr/pay/pay.md")
    found = [bool(documents.search("salary", [g]).passages) for g in ("hr", "managers", "it")]
    assert found == [True, True, False]


def test_a_passage_of_a_web_page_keeps_its_heading(folder, documents):
    filler = "<p>" + "Ask your manager in good time. " * 30
    parts = [f"<h1>{land}</h1>{filler}<p>Leave is {days} days." for land, days in DAYS.items()]
    (folder / "leave.html").write_text("<!doctype html>" + "".join(parts))
    best = documents.search("leave days Canada").passages[0]
    assert best.title == "leave.html, Canada" and "10 days" in best.text
