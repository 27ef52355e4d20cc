"""Run every writer, and number the papers in order of date."""

from dataclasses import replace

from apps.archive import writers
from apps.archive.desk import Desk
from apps.archive.records import Archive


def generate(seed: int = 1) -> Archive:
    """Return the archive. Another seed changes its dates, figures and wording."""
    desk = Desk(seed)
    writers.contracts(desk)
    writers.bills(desk)
    writers.wine(desk)
    writers.minutes(desk, rooms_to_keep=writers.appliances(desk))
    writers.letters(desk)
    writers.korean_letters(desk)
    writers.visits(desk)
    writers.unanswerable(desk)

    papers = sorted(desk.papers, key=lambda paper: paper.date)
    ids = {paper.id: f"D{number:04}" for number, paper in enumerate(papers, start=1)}
    successors = {paper.replaces: ids[paper.id] for paper in papers if paper.replaces}

    def renumbered(sources: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(ids[source] for source in sources)

    documents = [
        replace(
            paper,
            id=ids[paper.id],
            replaces=ids[paper.replaces] if paper.replaces else None,
            replaced_by=successors.get(paper.id),
        )
        for paper in papers
    ]
    questions = [replace(each, sources=renumbered(each.sources)) for each in desk.questions]
    return Archive(tuple(documents), tuple(questions))
