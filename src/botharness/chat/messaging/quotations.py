"""Other people's words inside a message. They are kept as a Markdown quotation, and never count as the sender's."""

from botharness.core.regex import lazy_regex

#: After `>>>`, Slack quotes all the rest.
_QUOTED = lazy_regex(r"(?m)^(?:Forwarded:\n)?[ \t]*(?:>>>[\s\S]*|>.*\n?)")


def forwarded(text: str) -> str:
    return "Forwarded:\n> " + text.replace("\n", "\n> ")


def own_words(text: str) -> str:
    return _QUOTED.sub("", text).strip()
