"""The gateway's /search, through Tavily's real clients."""

import asyncio
import os
import random
import re
import unicodedata
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import pytest
from langchain_tavily import TavilySearch
from tavily import BadRequestError, InvalidAPIKeyError, TavilyClient

import helpers
from helpers import CourseError
from helpers.clients.relay import relay
from helpers.search.corpus import read_articles


@pytest.fixture
def course(folder):
    return helpers.setup("00_setup")


@pytest.fixture
def client(course):
    return TavilyClient(api_base_url=course.search_url)


def pages(response):
    return [result["url"].rpartition("/")[2] for result in response["results"]]


def test_the_corpus_is_on_reserved_domains_and_each_article_is_found_by_its_title(course, client):
    articles = read_articles(course.data / "corpus")
    assert len({article.url for article in articles}) == len(articles) >= 40
    for article in articles:
        assert re.search(r"\.example(\.(com|org|net))?$", urlsplit(article.url).hostname)
        assert client.search(article.title)["results"][0]["url"] == article.url


def test_a_response_has_tavilys_fields_and_says_that_it_is_not_the_web(client):
    response = client.search("Who directed Memento?", search_depth="advanced", include_images=True)
    scores = [result["score"] for result in response["results"]]
    assert len(scores) == 5 and 1 > scores[0] > scores[-1] >= 0 and scores == sorted(scores)[::-1]
    assert response["results"][0].keys() == {"url", "title", "content", "score", "raw_content"}
    assert (response["answer"], response["images"]) == (None, [])
    assert "not from the web" in response["note"]


def test_content_is_the_best_paragraph_and_the_answer_is_a_labelled_extract(client):
    response = client.search("who designed the creature", include_answer=True)
    assert response["answer"] == (
        "Extract from https://films.example.com/alien: "
        "The Swiss artist H. R. Giger designed the creature."
    )
    (result,) = client.search("Giger", include_raw_content="text")["results"]
    assert "Ridley Scott" in result["raw_content"] and "Ridley Scott" not in result["content"]


@pytest.mark.parametrize(
    ("query", "options", "expected"),
    [
        ("Memento Nolan", {"max_results": 1}, {"memento"}),
        ("Nolan", {"max_results": 0}, set()),
        ("Nolan", {"topic": "news"}, {"oppenheimer-best-picture"}),
        ("Pixar", {"topic": "finance"}, {"disney-pixar"}),
        ("Anora", {"time_range": "week"}, {"anora-best-picture"}),
        ("Brutalist", {"time_range": "d"}, {"anora-best-picture"}),
        ("Brutalist", {"time_range": "month"}, {"anora-best-picture", "bafta-2025"}),
        ("Anora", {"start_date": "2024-05-01", "end_date": "2024-06-01"}, {"cannes-2024"}),
        ("Anora", {"include_domains": ["example.com"]}, {"anora"}),
        ("Anora", {"include_domains": ["https://Films.example.com/"]}, {"anora"}),
        ("Anora", {"include_domains": ["ample.com"]}, set()),
        ("Anora", {"exclude_domains": ["*.org"], "max_results": 1}, {"anora"}),
        ("amelie", {}, {"amelie"}),
        (unicodedata.normalize("NFD", "Amélie"), {}, {"amelie"}),
        ("기생충", {}, {"parasite-best-picture"}),
        ("zzyzx", {"include_answer": True}, set()),
        ("what is the", {}, set()),
        ('"Memento', {}, {"memento"}),
        ("NOT Memento*", {}, {"memento"}),
        ("NEAR(Memento Giger) AND -^:'); --", {}, {"memento", "alien"}),
    ],
)
def test_queries_and_filters(client, query, options, expected):
    assert set(pages(client.search(query, **options))) == expected


def test_any_text_is_a_query_from_many_threads_at_once(course):
    chance = random.Random(5)
    pieces = [*"\"'()*^:+-{},\\%_\0 é한🙂", " OR ", " NEAR/2 ", "title:"]
    queries = ["Giger " + "".join(chance.choices(pieces, k=12)) for _ in range(64)]
    with ThreadPoolExecutor(16) as pool:
        found = pool.map(lambda q: TavilyClient(api_base_url=course.search_url).search(q), queries)
    assert all("alien" in pages(response) for response in found)


def test_news_is_dated(client):
    (result,) = client.search("Latvia", topic="news")["results"]
    assert result["published_date"] == "Mon, 03 Mar 2025 00:00:00 GMT"


@pytest.mark.parametrize(
    "options",
    [{"query": " "}, {"query": "a" * 1501}, {"topic": "films"}, {"max_results": 21},
     {"time_range": "decade"}, {"search_depth": "deep"}, {"include_domains": "example.com"}],
)  # fmt: skip
def test_a_bad_field_is_named(client, options):
    with pytest.raises(BadRequestError, match=f"Invalid {next(iter(options))}"):
        client.search(**{"query": "tea", **options})


def test_a_query_may_have_1500_characters(client):
    assert client.search("Latvia".rjust(1500, "."))["results"]


def test_a_wrong_key(course):
    with pytest.raises(InvalidAPIKeyError, match="invalid API key"):
        TavilyClient("wrong", api_base_url=course.search_url).search("tea")


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_langchains_tools_work_both_ways(course, monkeypatch):
    from langchain_community.tools import TavilySearchResults

    monkeypatch.setattr(
        "langchain_community.utilities.tavily_search.TAVILY_API_URL", course.search_url
    )
    new, old = TavilySearch(api_base_url=course.search_url), TavilySearchResults()
    assert pages(new.invoke("Giger")) == pages(asyncio.run(new.ainvoke("Giger"))) == ["alien"]
    assert old.invoke("Giger") == asyncio.run(old.ainvoke("Giger"))
    assert pages({"results": old.invoke("Giger")}) == ["alien"]


def test_an_article_from_notepad_is_read_and_a_broken_one_is_named(course, client):
    article = course.data / "corpus/mine.txt"
    article.write_text("Just some zzyzx")
    with pytest.raises(BadRequestError, match="mine.txt is not an article"):
        client.search("tea")
    text = "Title: É\nurl: https://a.example/mine\ndate: 2020-01-01 \ntopic: News\n\nZzyzx é."
    article.write_text(text, encoding="utf-8-sig", newline="\r\n")
    (result,) = client.search("zzyzx", topic="news")["results"]
    assert (result["title"], result["content"]) == ("É", "Zzyzx é.")


def test_the_real_service_takes_a_live_model_and_the_users_own_key(local, capsys):
    os.environ.update(COURSE_SEARCH="Tavily")
    with pytest.raises(CourseError, match="needs a live model"):
        helpers.setup("00_setup")
    os.environ.update(COURSE_PROVIDER="local")
    with pytest.raises(CourseError, match="TAVILY_API_KEY is not set"):
        helpers.setup("00_setup")
    os.environ.update(TAVILY_API_KEY="tvly-mine", COURSE_SEARCH="local")
    assert helpers.setup("00_setup").search_url.startswith("http://127.0.0.1:")
    os.environ.update(COURSE_SEARCH="tavily")
    client = TavilyClient(api_base_url=helpers.setup("00_setup").search_url)
    target, _ = relay().open[client.base_url.removeprefix(f"{relay().url}/")]
    assert (target.url, client.api_key) == ("https://api.tavily.com", "tvly-mine")
    assert "Searches go to Tavily" in capsys.readouterr().out
