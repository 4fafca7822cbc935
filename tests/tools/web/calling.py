"""Has a scripted Bot call one tool."""

import json

from botharness.testing import call, sleep


def start(chat, model, name, /, **arguments):
    """Has the Bot make one call. Returns the list that will get its result."""
    results = []
    model.play(call(name, **arguments), lambda got: results.extend(got.results) or sleep())
    chat.say("Go on.")
    return results


def run(chat, model, name, /, **arguments):
    results = start(chat, model, name, **arguments)
    chat.wait_until_idle()
    return results[0]


def error_of(result):
    return json.loads(result)["error"]
