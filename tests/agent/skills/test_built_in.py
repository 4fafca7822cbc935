import pytest

from botharness.testing import sleep
from tests.support import lay_out
from tests.tools.web.calling import run

HEADING = "in case it fits the next message"


def prompt_for(chat, model, message):
    model.play(sleep())
    chat.say(message)
    chat.wait_until_idle()
    return model.requests[-1].text


def test_each_comes_once_with_a_message_that_asks_for_it_and_not_before(chat, model, host):
    for message in ("Remind me every morning to stretch.", "What is the plot of Hamlet?", "Watch the oven."):
        assert HEADING not in prompt_for(chat, model, message)
    asks = {
        "chart": "把 sales.csv 画成柱状图",
        "github": "Which issues are open in tea/pot on GitHub?",
        "morning-brief": "Brief me each morning on my mail and my day",
        "watch-page": "Watch https://tea.test/ for a new price",
        "write-skill": "Save that as a skill",
    }
    assert [skill["name"] for skill in host.call("skills", slug=chat.slug)["builtIn"]] == list(asks)
    for name, message in asks.items():
        assert f"The skill {name}, {HEADING}" in prompt_for(chat, model, message)
    assert prompt_for(chat, model, "Now make a bar chart of it").count(HEADING) == len(asks)


@pytest.mark.parametrize("own", [False, True])
def test_a_skill_of_the_same_name_replaces_one(chat, model, own):
    if own:
        lay_out(chat.memory, {"skills/chart/SKILL.md": "---\ndescription: Our charts\n---\nUse gnuplot."})
    assert (HEADING in prompt_for(chat, model, "Draw a chart of this")) != own
    assert ("gnuplot" if own else "matplotlib") in run(chat, model, "skill_read", name="chart")
    assert run(chat, model, "skill_search", query="chart").count('"name":"chart"') == 1
