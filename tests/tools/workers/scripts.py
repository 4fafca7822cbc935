"""Shorthands for a Bot that works on a worker."""

import json

import psutil

from botharness.testing import send, wait_for
from tests.agent.assignments.scripts import delegate, of_worker, play, report


def grant(chat, path):
    return chat.host.call("grantCreate", slug=chat.slug, path=path)["grant"]["id"]


def settle(chat):
    wait_for(lambda: chat.state() == "idle", seconds=90)


def start(chat, model, grant_id, *steps):
    play(model, bot=[delegate(grant_id=grant_id)], worker=[*steps, report()])
    chat.say("Go")


def assignment_does(chat, model, grant_id, *steps):
    """The result of each step."""
    start(chat, model, grant_id, *steps)
    settle(chat)
    return results(model)[-len(steps) :]


def results(model):
    return [message["content"] for message in of_worker(model)[-1].messages if message["role"] == "tool"]


def bot_does(chat, model, answer):
    model.play(answer, send("Done"))
    chat.say("Go")
    settle(chat)
    return model.requests[-1].results


def code(result):
    return json.loads(result)["error"]


def is_running(seconds):
    return any(each.info["cmdline"] == ["sleep", seconds] for each in psutil.process_iter(["cmdline"]))
