"""Answers that report the usage a test asks for, and Bots on models with a known price."""

from botharness.testing import raw
from tests.bots.plans.routes import give_plan, route

#: What a million output tokens of `gpt-4o` cost.
OUTPUT_DOLLARS = 10


def using(answer, prompt=None, output=None, cached=None, **more):
    usage = {"prompt_tokens": prompt, "completion_tokens": output, "prompt_tokens_details": {"cached_tokens": cached}}
    ending = {"choices": [{"index": 0, "delta": {}, "finish_reason": "tool_calls"}]}
    return answer + raw(ending if prompt is None else ending | {"usage": usage | more}, b"data: [DONE]\n\n")


def costing(answer, dollars):
    return using(answer, 0, round(dollars / OUTPUT_DOLLARS * 1_000_000))


def run_on(chat, model, name="gpt-4o"):
    give_plan(chat, route(model, name))


def usage_of(chat, **filters):
    return chat.host.call("profileUsage", slug=chat.slug, **filters)["usage"]
