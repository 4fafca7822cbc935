"""Scripts for tests in which a Bot delegates."""

import re

from botharness.testing import call, send, sleep


def report(state="completed", summary="It is done", **arguments):
    return call("report_to_orchestrator", state=state, summary=summary, **arguments)


def play(model, *, bot, worker):
    """One list of answers for the Orchestrator and one for its Assignments."""
    answers = {False: iter(bot), True: iter(worker)}

    def script(request):
        answer = next(answers[request.is_assignment], sleep())
        return answer(request) if callable(answer) else answer

    model.script = script


def delegate(**arguments):
    return call("create_assignment", purpose="Do the job", **arguments) + send("Started")


def to_the_assignment(name, **arguments):
    return lambda request: call(name, session_id=re.search(r'"sessionId":"(\w+)"', request.text)[1], **arguments)


def listed(chat):
    return chat.host.call("assignments", slug=chat.slug)["assignments"]


def of_bot(model):
    return [request for request in model.requests if not request.is_assignment]


def of_worker(model):
    return [request for request in model.requests if request.is_assignment]
