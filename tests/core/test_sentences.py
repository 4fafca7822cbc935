"""A sentence keeps its template on the way to a client."""

import json

from botharness.core.errors import NotFound, Refusal
from botharness.core.sentence_json import encode_with_sentences
from botharness.core.sentences import Sentence, Wording
from botharness.core.text import shorten


def test_a_message_without_parameters_is_taken_literally():
    refusal = Refusal("bad", 'Send {"a": 1}.')
    assert (refusal.code, refusal.message, str(refusal)) == ("bad", 'Send {"a": 1}.', 'Send {"a": 1}.')


def test_parameters_are_formatted_once_and_are_never_templates():
    refusal = NotFound("{name!r} is not among {count:,}.", name="{count}", count=1200)
    assert refusal.message == "'{count}' is not among 1,200."
    assert refusal.sentence.wording["params"] == {"name": "'{count}'", "count": "1,200"}


def test_json_gains_a_key_only_for_sentences_with_parameters():
    fixed, made = Sentence("Try again."), Sentence("No {what}.", what="tea")
    assert json.loads(encode_with_sentences({"a": fixed})) == {"a": "Try again."}
    assert json.loads(encode_with_sentences({"a": [made]})) == {
        "a": ["No tea."],
        "sentences": {"No tea.": {"id": "No {what}.", "params": {"what": "tea"}}},
    }


def test_a_shortened_sentence_has_short_parameters():
    short = shorten(Sentence("Said: {words}", words="a" * 100), 10)
    assert (short, short.wording) == ("Said: aaa…", Wording(id="Said: {words}", params={"words": "a" * 9 + "…"}))
