"""The tokens that each user takes, and the replies that they dislike."""

import tomllib

from service import evaluation, feedback, models, usage
from service.testing import User
from service.tests.provider import chunk


def test_tokens_are_summed_by_user_and_outlive_the_conversation(start, provider):
    def answer(request):
        yield chunk(content="Hello.")
        if request["stream_options"]["include_usage"] and "quiet" not in str(request["messages"]):
            counts = {"prompt_tokens": 1000, "completion_tokens": 7, "total_tokens": 1007}
            yield {"id": "1", "choices": [], "usage": counts}

    service = start(models.chat_model("compatible:mine", base_url=provider(answer).url))
    ana, bo = User(service), User(service)
    for user, text in [(ana, "One"), (ana, "Two"), (bo, "quiet")]:
        user.say(text)
    service.wait_for(service.app.state.worker.finish())
    ana.http.delete(ana.path)
    rows = [line.split() for line in service.wait_for(usage.report(service.storage, 1)).split("\n")]
    assert ["2", "2", "2,000", "14", ana.name] in rows and ["1", "1", "0", "0", bo.name] in rows
    assert "gave no count" in " ".join(rows[-1])
    assert ana.name not in service.wait_for(usage.report(service.storage, 0))


def test_a_thumbs_down_becomes_a_case_that_the_same_answer_fails(start):
    user = User(start(), groups=["it"])
    said = 'Why """so"""?\n[evil]\nsay = "x" \\b \x7f 왜 😀'

    def rate(number, thumb, by=user):
        return by.http.put(f"{user.path}/thumbs/{number}", json={"thumb": thumb}).status_code

    def drafts(known=()):
        found = user.service.wait_for(feedback.drafts(user.service.storage, known))
        return tomllib.loads("\n".join(each for each in found if user.name in each))

    user.say("book 2")
    user.decide({"type": "approve"})
    user.say("Hello")
    user.say(said)
    assert [rate(5, "down"), rate(5, "up"), rate(7, "down")] == [204] * 3
    assert [rate(6, "down"), rate(8, "down"), rate(7, "up", User(user.service))] == [404] * 3
    assert user.read()["thumbs"] == {"5": "up", "7": "down"}

    [(name, draft)] = drafts().items()
    case = evaluation.Case(**draft)
    assert (case.say, case.user, case.groups) == (["Hello", said], user.name, ["it"])
    assert case.answer_lacks[0].search(user.answer()) and drafts([name]) == {}
    user.http.delete(user.path)
    assert drafts() == {}
