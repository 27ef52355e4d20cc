"""The archive's truth is borne out by its papers, and its text does not change."""

import hashlib
import re
from collections import Counter

import pytest

from apps.archive import generate
from apps.archive.desk import words
from apps.archive.quotes import quotes_for
from apps.archive.trails import trail


@pytest.fixture(scope="module", params=[1, 2])
def archive(request):
    return generate(request.param)


def holding(phrase, papers):
    pattern = re.compile(rf"(?<!\w){re.escape(phrase)}(?!,?\d)s?(?![a-z])", re.IGNORECASE)
    return [paper.id for paper in papers if pattern.search(paper.text)]


def of_kind(archive, kind):
    questions = [question for question in archive.questions if question.kind == kind]
    assert questions
    return questions


def test_the_text_is_the_one_that_was_recorded():
    """If this fails, every lesson that reads the archive must be recorded again."""
    digest = hashlib.sha256(repr(generate()).encode()).hexdigest()
    assert digest[:16] == "1759fb7bb16340e9"


def test_another_seed_gives_another_archive():
    assert generate(2).documents != generate().documents


def test_papers_are_numbered_by_date_and_fully_written(archive):
    papers = archive.documents
    assert [paper.id for paper in papers] == [f"D{n + 1:04}" for n in range(len(papers))]
    assert [paper.date for paper in papers] == sorted(paper.date for paper in papers)
    assert len({paper.text for paper in papers}) == len(papers)
    assert [paper.id for paper in papers if re.search(r"[{}\[\]|]", paper.title + paper.text)] == []


def test_an_unknown_id_is_named(archive):
    with pytest.raises(KeyError, match="D9999"):
        archive["D9999"]


def test_a_version_replaces_an_earlier_one_on_its_subject(archive):
    later = [paper for paper in archive.documents if paper.replaces]
    assert len(later) == sum(bool(paper.replaced_by) for paper in archive.documents) == 48
    for paper in later:
        earlier = archive[paper.replaces]
        assert (earlier.replaced_by, earlier.subject) == (paper.id, paper.subject)
        assert earlier.date < paper.date


def test_each_answer_stands_in_its_last_source_and_not_in_the_question(archive):
    for question in archive.questions:
        if question.kind != "unanswerable":
            assert holding(question.answer, [archive[question.sources[-1]]]), question
            assert question.answer not in question.text


def test_only_the_contract_in_force_has_the_current_answer(archive):
    for question in of_kind(archive, "current"):
        source = archive[question.sources[0]]
        versions = [paper for paper in archive.documents if paper.subject == source.subject]
        assert holding(question.answer, versions) == [source.id] == [versions[-1].id]


def test_a_name_or_a_date_points_to_one_paper(archive):
    for question in of_kind(archive, "name"):
        name = re.findall(r"[A-Z]\w+", question.text)[-1]
        assert holding(name, archive.documents) == list(question.sources)
    for question in of_kind(archive, "dated"):
        subject = archive[question.sources[0]].subject
        bills = [paper for paper in archive.documents if paper.subject == subject]
        month = re.search(r"\w+ \d{4}", question.text)[0]
        assert holding(month, bills) == list(question.sources)
    for question in of_kind(archive, "korean"):
        year, tea = re.search(r"(\d{4}).* (\w+차)", question.text).groups()
        assert holding(f"{year}년산 {tea}", archive.documents) == list(question.sources)


def test_each_step_leads_to_the_next(archive):
    for question in of_kind(archive, "multi_step"):
        *meeting, letter, manual = (archive[source] for source in question.sources)
        room, model = re.search(r"in the ([\w ]+)\. The model is the (.+?)\.", letter.text).groups()
        assert meeting or room in question.text
        assert holding(f"in the {room}. The model", archive.documents) == [letter.id]
        assert model in manual.text and room not in manual.text
        if meeting:
            keeper = re.search(r"that (\w+) looks", question.text)[1]
            assert holding(keeper, archive.documents) == [meeting[0].id]
            [item] = [line for line in meeting[0].text.splitlines() if keeper in line]
            assert room in item


def test_no_paper_speaks_of_what_is_unanswerable(archive):
    for item in words("unanswerable")["questions"]:
        assert item["absent"] in item["ask"]
        assert holding(item["absent"], archive.documents) == []
    assert {(q.answer, q.sources) for q in of_kind(archive, "unanswerable")} == {(None, ())}


def test_the_halves_are_alike_and_share_no_answer(archive):
    practice = [question for question in archive.questions if question.half == "practice"]
    held_out = [question for question in archive.questions if question.half == "held_out"]
    assert Counter(q.kind for q in practice) == Counter(q.kind for q in held_out)
    first, second = (
        {(q.sources[-1], q.answer) for q in h if q.answer} for h in (practice, held_out)
    )
    assert not first & second


@pytest.mark.parametrize("loan", words("trails")["loans"])
def test_only_a_friends_own_letter_says_what_they_kept_and_who_is_next(loan):
    _, first, letters, kept = trail(loan)
    friends = list(letters)
    assert (first, len(friends)) == (friends[0], 7)
    for friend, following in zip(friends, [*friends[1:], None], strict=True):
        said = set(re.findall(r"\w+", letters[friend]))
        things = set(re.findall(r"(?i)\b(?:the|your) (\w+)", letters[friend]))
        assert things & set(kept.values()) == {kept[friend]}
        assert said & set(friends) == {friend, following} - {None}


@pytest.mark.parametrize("job", words("quotes")["jobs"])
def test_a_quote_has_one_offer_and_the_cheapest_is_not_the_best(job):
    quotes = quotes_for(job).values()
    for quote in quotes:
        [offer] = [line for line in quote.text.splitlines() if re.search(r"\d+ years", line)]
        assert re.findall(r"£[\d,]*\d|\d+ years", offer) == [
            f"£{quote.price:,}",
            f"{quote.years} years",
        ]
    assert min(quotes, key=lambda quote: quote.price).years < 10
