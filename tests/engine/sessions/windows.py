"""A Host whose model has a small window, and ways to fill it."""

from botharness.testing import fail, send, text, wait_for
from tests.hosts import HostThread

WINDOW = 16_000
FILLER = "lorem ipsum " * 250
NOTHING = text("NONE")


def small_host(home, model, clock):
    return HostThread(home, model.environment | {"BOTHARNESS_CONTEXT_TOKENS": str(WINDOW)}, clock)


def is_summary(request):
    return not request.tools and not is_review(request)


def is_review(request):
    return not request.tools and "long-term notes" in request.text


def answering(summary, limit=WINDOW * 4, otherwise=lambda _: send("OK"), review=NOTHING):
    def script(request):
        if request.size > limit:
            return fail(400, "This model's maximum context length is exceeded.")
        if is_review(request):
            return review
        return summary if is_summary(request) else otherwise(request)

    return script


def wait_out_retries(chat):
    """Until the Orchestrator sleeps."""

    def is_asleep():
        bots = chat.host.call("activitySnapshot")["bots"]
        status = bots[0].get("orchestrator") if bots else None
        if status and status.get("code") == "retrying":
            chat.host.clock.advance(100)
        return not status

    wait_for(is_asleep)


def fill(chat, model, compactions):
    count = "SELECT count(*) FROM session_events WHERE kind = 'Prompt' AND event ->> 'recap' != ''"
    ((before,),) = chat.host.query(count)
    while chat.host.query(count) < [(before + compactions,)]:
        chat.say(FILLER)
        wait_out_retries(chat)
        assert chat.messages()[-1]["body"] == "OK"
