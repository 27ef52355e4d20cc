"""The recording of the reranker's scores, with a stand-in for the model; and the real model."""

import pytest

from apps.reranker import Reranker, model
from helpers import CourseError


class Lengths:
    """Stands in for the model, so that these tests download nothing."""

    def score(self, question, text):
        return len(text)


def test_recorded_scores_are_replayed_and_a_miss_can_be_an_error(tmp_path, monkeypatch):
    path = tmp_path / "scores.json"
    monkeypatch.setattr(model, "CrossEncoder", Lengths)
    monkeypatch.setenv("COURSE_ON_MISS", "record")
    assert Reranker(path).score("얼마?", ["a", "bcd"]) == [1, 3]

    monkeypatch.setenv("COURSE_ON_MISS", "fail")
    assert Reranker(path).score("얼마?", ["bcd", "a"]) == [3, 1]
    with pytest.raises(CourseError, match="lacks a score"):
        Reranker(path).score("얼마?", ["new"])


def test_by_default_a_miss_is_computed_and_announced_but_not_kept(tmp_path, monkeypatch, capsys):
    (path := tmp_path / "scores.json").write_text('{"entries": []}')
    monkeypatch.setattr(model, "CrossEncoder", Lengths)
    monkeypatch.setenv("COURSE_ON_MISS", "ask")
    assert Reranker(path).score("Why?", ["four"]) == [4]
    assert "90 MB" in capsys.readouterr().err
    assert path.read_text() == '{"entries": []}'


def test_a_damaged_recording_is_named(tmp_path):
    (path := tmp_path / "scores.json").write_text("{")
    with pytest.raises(CourseError, match="scores.json is missing or damaged"):
        Reranker(path)


@pytest.mark.registry
def test_the_real_model_prefers_the_answer_to_the_questions_words_and_takes_a_long_text():
    texts = ["The bakery opens at six.", "We met at the bakery one time.", "Flour. " * 2000]
    encoder, question = model.CrossEncoder(), "What time does the bakery open?"
    answer, same_words, long = (encoder.score(question, text) for text in texts)
    assert answer > 5 and same_words < 0 and long < -5
