import json
import re

import pytest

from botharness.testing import call, send, sleep, text
from tests.bots.plans.routes import give_plan, route

DONE = call("report_to_orchestrator", state="completed", summary="Done")


class Team:
    """A Bot that makes the calls a test gives it, and workers that finish at once."""

    def __init__(self, chat, model):
        self.chat, self.model = chat, model
        self.work = []

    def does(self, name, **arguments):
        """Returns the call's result, once all is quiet again."""
        results = []
        answers = iter([lambda _: call(name, **arguments), lambda asked: results.extend(asked.results) or send("Ok")])

        def script(request):
            if request.is_assignment:
                return self.work.pop(0) if self.work else DONE
            return next(answers, lambda _: sleep())(request) if "channel_send" in request.tools else text("Found")

        self.model.script = script
        self.chat.ask("go")
        return results[0]

    def starts(self, **arguments):
        return re.search(r'"sessionId":"(\w+)"', self.does("create_assignment", purpose="Job", **arguments))[1]

    def continues(self, session_id, **arguments):
        return self.does("send_assignment_request", session_id=session_id, text="More", **arguments)

    @property
    def worker_requests(self):
        return [request for request in self.model.requests if "channel_send" not in request.tools]

    @property
    def worker_models(self):
        return [request.body["model"] for request in self.worker_requests]

    @property
    def worker_efforts(self):
        return [request.body.get("reasoning_effort") for request in self.worker_requests]


@pytest.fixture
def team(chat, model):
    small, big = {"route": route(model, "small")}, {"route": route(model, "big", "low"), "efforts": ["high"]}
    give_plan(chat, route(model, "boss"), assignments=[small, big])
    return Team(chat, model)


def test_an_assignment_takes_the_default_or_an_allowed_choice(team):
    for choice in ({}, {"model": "big"}, {"model": "compatible:big", "reasoning_effort": "high"}):
        team.starts(**choice)
    assert team.worker_efforts == [None, "low", "high"]
    assert team.worker_models == ["small", "big", "big"]


@pytest.mark.parametrize("choice", [{"model": "boss"}, {"model": "big", "reasoning_effort": "medium"}])
def test_anything_else_is_refused_and_starts_nothing(team, host, choice):
    assert "route-not-allowed" in team.does("create_assignment", purpose="Job", **choice)
    assert host.call("assignments", slug=team.chat.slug)["assignments"] == []


def test_a_bare_name_that_two_providers_serve_is_refused(team, chat, model):
    same = route(model, "same")
    give_plan(chat, same, assignments=[{"route": same}, {"route": same | {"provider": "lmstudio"}}])
    assert "route-ambiguous" in team.does("create_assignment", purpose="Job", model="same")


def test_an_assignment_keeps_its_route_until_switched_under_the_current_plan(team, chat, model):
    session_id = team.starts(model="big")
    team.continues(session_id, reasoning_effort="high")
    give_plan(chat, route(model, "new"))
    team.continues(session_id)
    assert "route-not-allowed" in team.continues(session_id, model="small")
    team.continues(session_id, model="new")
    assert team.worker_models == ["big", "big", "big", "new"]
    assert team.worker_efforts == ["low", "high", "high", None]


def test_a_subagent_inherits_an_allowed_route_or_takes_the_default_and_its_parent_is_told(team, chat, model):
    team.work = [call("run_subagent", task="Search")]
    session_id = team.starts(model="big")
    give_plan(chat, route(model, "new"))
    team.work = [call("run_subagent", task="Search")]
    team.continues(session_id)
    assert team.worker_models == ["big", "big", "big", "big", "new", "big"]
    assert "your Subagent uses compatible:new" in team.worker_requests[-1].input


def test_the_orchestrator_is_told_its_choices_only_when_it_has_some(team, chat, host, model):
    assert json.loads(team.does("list_assignment_models")) == [
        {"model": "compatible:small", "default": True},
        {"model": "compatible:big", "efforts": ["low", "high"], "defaultEffort": "low"},
    ]
    assert "compatible:small; compatible:big (reasoning_effort low, high)" in model.requests[0].text

    host.call("modelPlanClear", slug=chat.slug)
    assert json.loads(team.does("list_assignment_models")) == [{"model": "compatible:scripted", "default": True}]
    assert model.requests[-1].text.count("Assignment models") == 1
    assert "route-not-allowed" in team.does("create_assignment", purpose="Job", model="big")
