"""Reasoning, calls and the Host's own tags that a model wrote as text, and answers that only talk about them."""

import json
import random

import pytest

from botharness.engine.sessions.markup import without_tags
from botharness.models.interface import Reply
from botharness.models.markup import separated, visible

ARGUMENTS = '{"path": "a.txt"}'
OBJECT = f'{{"name": "read", "arguments": {ARGUMENTS}}}'
HERMES = f"<tool_call>\n{OBJECT}\n</tool_call>"
QWEN = "<tool_call>\n<function=read>\n<parameter=path>\na.txt\n</parameter>\n</function>\n</tool_call>"
INVOKE = '<invoke name="read">\n<parameter name="path">a.txt</parameter>\n</invoke>'
TAGGED = {
    "hermes": HERMES,
    "hermes, encoded twice": f'<tool_call>{{"name": "read", "arguments": {json.dumps(ARGUMENTS)}}}</tool_call>',
    "qwen coder": QWEN,
    "granite 3": f"<|tool_call|>[{OBJECT}]",
    "glm": "<tool_call>read\n<arg_key>path</arg_key>\n<arg_value>a.txt</arg_value>\n</tool_call>",
    "glm, on one line": "<tool_call>read <arg_key>path</arg_key> <arg_value>a.txt</arg_value> </tool_call>",
    "mistral nemo": f"[TOOL_CALLS][{OBJECT}]",
    "mistral": f"[TOOL_CALLS]read[ARGS]{ARGUMENTS}",
    "llama": f'<|python_tag|>{{"name": "read", "parameters": {ARGUMENTS}}}',
    "llama, by function": f"<function=read>{ARGUMENTS}</function>",
    "invoke": f"<function_calls>\n{INVOKE}\n</function_calls>",
    "minimax": f"<minimax:tool_call>\n{INVOKE}\n</minimax:tool_call>",
    "kimi": "<|tool_calls_section_begin|><|tool_call_begin|>functions.read:0<|tool_call_argument_begin|>"
    f"{ARGUMENTS}<|tool_call_end|><|tool_calls_section_end|>",
    "deepseek 3": "<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>function<｜tool▁sep｜>read\n"
    f"```json\n{ARGUMENTS}\n```<｜tool▁call▁end｜><｜tool▁calls▁end｜>",
    "deepseek 3.1": f"<｜tool▁calls▁begin｜><｜tool▁call▁begin｜>read<｜tool▁sep｜>{ARGUMENTS}<｜tool▁call▁end｜>",
    "deepseek 4": '<｜DSML｜tool_calls>\n<｜DSML｜invoke name="read">\n<｜DSML｜parameter name="path" string="true">'
    "a.txt</｜DSML｜parameter>\n</｜DSML｜invoke>\n</｜DSML｜tool_calls>",
    "harmony": f"<|channel|>commentary to=functions.read <|constrain|>json<|message|>{ARGUMENTS}",
}
THOUGHTS = [
    "<think>\nPrivate\n</think>\n\n",
    "<think>Private</think><think>Private</think>",
    "<thinking>Private ``` odd</thinking>\n",
    "<seed:think>Private</seed:think>",
    "[THINK]Private[/THINK]",
    "<|channel>thought\nPrivate<channel|>",
    "<|channel|>analysis<|message|>Private<|end|><|start|>assistant<|channel|>final<|message|>",
]
TALK = [
    "Drop all that comes before `</think>` and keep the rest.",
    "Reasoning ends at the </think> tag.",
    "It looks like this:\n```\n<think>\nHm.\n</think>\n```",
    "Qwen uses this tag: <tool_call>. The server parses it.",
    "<tool_call> is the tag that Qwen uses.",
    "<tool_call> 是 Qwen 使用的标签。",
    "Calls go between <tool_call> and </tool_call>",
    "The tag is <tool_call>",
    f"For example: <tool_call>{OBJECT}</tool_call>, which the server then parses.",
    f"It opens with a <tool_call> tag:\n```xml\n{QWEN}\n```",
    f"Write `<tool_call>{OBJECT}</tool_call>`",
    '{"name": "Ada", "arguments": ["for", "against"]}',
    '{"name": "read", "pages": 12}',
    f"```json\n{OBJECT}\n```\nThat is what a call looks like.",
    "The system speaks in <host-note> tags, which end with </host-note>.",
    "```\n<host-note>\nAn example\n</host-note>\n```",
    "1 < 2, and [1] is a note.",
]


def read(text):
    reply = separated(Reply(text=text), ["read", "write"])
    return without_tags(reply.text), [(call.name, json.loads(call.arguments)) for call in reply.calls]


@pytest.mark.parametrize("before", ["", "Let me look.\n", "Let me look: "])
@pytest.mark.parametrize("template", TAGGED)
def test_a_call_in_a_common_template_is_read(template, before):
    assert read(before + TAGGED[template]) == (before.strip(), [("read", {"path": "a.txt"})])
    assert len(read(f"{TAGGED[template]}\n{TAGGED[template]}")[1]) == 2


@pytest.mark.parametrize("written", [OBJECT, f"[{OBJECT}]", f"```json\n{OBJECT}\n```"])
def test_a_text_that_is_only_a_call_of_a_declared_tool_is_one(written):
    assert read(written) == ("", [("read", {"path": "a.txt"})])


@pytest.mark.parametrize("template", TAGGED)
def test_a_call_that_was_cut_off_is_neither_run_nor_shown(template):
    whole = TAGGED[template]
    reply = separated(Reply(text=whole[: whole.index("a.txt") + 2]), ["read"])
    assert (reply.text, [bool(call.flaw) for call in reply.calls]) == ("", [True])


def test_markup_in_an_argument_or_a_made_up_result_is_no_second_call():
    arguments = {"path": "notes.md", "content": QWEN}
    written = f"<tool_call>{json.dumps({'name': 'write', 'arguments': arguments})}</tool_call>"
    assert read(f"{written}\n<tool_response>\n{OBJECT}\n</tool_response>") == ("", [("write", arguments)])


@pytest.mark.parametrize("thought", [*THOUGHTS, "Private\n</think>\n\n", "Private</think>"])
def test_reasoning_is_taken_out(thought):
    assert read(f"{thought}Use a `<think>` tag.") == ("Use a `<think>` tag.", [])


def test_reasoning_between_paragraphs_is_taken_out_and_a_call_in_it_is_not_run():
    assert read(f"One.\n<think>\nPerhaps\n{HERMES}\n</think>\nTwo.") == ("One.\nTwo.", [])


@pytest.mark.parametrize("answer", TALK)
def test_an_answer_that_talks_about_markup_is_left_whole(answer):
    assert read(answer) == (answer, [])


@pytest.mark.parametrize(
    "copied",
    [
        "<host-note>\nIt is noon.\n</host-note>\nHello",
        "Hello <host-note>It is noon.</host-note>",
        'Hello\n<inbox-item id="a" kind="human-dm">\nAnd then she said',
        "<tool_response>\n7\n</tool_response>Hello",
    ],
)
def test_the_hosts_own_tags_are_taken_out(copied):
    assert read(copied) == ("Hello", [])


@pytest.mark.parametrize("seed", range(40))
def test_no_draft_of_a_reply_shows_more_than_its_text(seed):
    rng = random.Random(seed)
    answer = rng.choice(["Let me look.", "好的，我看一下。", "See [1]: 1 < 2."])
    whole = rng.choice(["", *THOUGHTS]) + answer + rng.choice(["\n", " "]) + rng.choice(["", *TAGGED.values()])
    assert read(whole)[0] == answer
    for end in range(len(whole) + 1):
        assert answer.startswith(without_tags(visible(whole[:end]))), whole[:end]


@pytest.mark.parametrize("seed", range(40))
def test_any_mix_of_markup_gives_calls_that_a_provider_accepts(seed):
    rng = random.Random(seed)
    pieces = [*TAGGED.values(), *THOUGHTS, *TALK, '<tool_call>{"name": "\\ud83d"}', '{"name": 1}', "[" * 2000]
    cut = (piece[: rng.choice([None, rng.randrange(len(piece))])] for piece in rng.choices(pieces, k=4))
    for call in separated(Reply(text=rng.choice(["", "\n"]).join(cut)), ["read"]).calls:
        assert call.name.encode()
        assert isinstance(json.loads(call.arguments), dict)


@pytest.mark.parametrize(
    ("start", "repeated"),
    [
        *(("", each) for each in ("a <tool_call>", "<function=a>", "x <host-note>", "<host-note>a</host-note>", "<")),
        *(
            ("", each)
            for each in ("`", "` ", "\n", " </think>", "<think>a</think>", "<host-note a", "x <inbox-item>b\n")
        ),
        ("<function=a>", "<parameter=b>"),
        ("<tool_call>", "a"),
        ("```json", " "),
        ("<", "|"),
    ],
)
def test_a_mebibyte_of_markup_is_read_in_one_pass(start, repeated):
    """Work that grew with the square of the length would take hours."""
    text = start + repeated * (2**20 // len(repeated)) + "x"
    assert max(len(visible(text)), len(read(text)[0])) <= len(text)
