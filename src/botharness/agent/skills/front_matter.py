"""The head of a SKILL.md, in the open Agent Skills format."""

import re
from typing import NamedTuple

from botharness.agent.skills import variables
from botharness.core.errors import Refusal
from botharness.core.records import to_json
from botharness.core.regex import lazy_regex
from botharness.core.sentences import Sentence
from botharness.core.text import one_line, shorten

_LONGEST_NAME, _LONGEST_DESCRIPTION, _LONGEST_HEAD = 64, 1024, 16_000

#: Text pasted from a page has no-break spaces, which YAML does not count as spaces.
_AS_TYPED = str.maketrans({"\r": "\n", "\xa0": " ", "\0": None})
_HEAD = lazy_regex(r"\s*---[ \t]*\n(.*?\n)??(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.DOTALL)
#: A value that is not quoted, a block or a list, with the lines that continue it.
_PLAIN_VALUE = lazy_regex(r"""^(name|description):[ \t]*([^\s"'|>].*(?:\n[ \t]+\S.*)*)""", re.MULTILINE | re.I)
#: One of the two fields that are used, with the lines that are indented under it.
_USED_FIELD = lazy_regex(r"""(?im)^["']?(?:name|description)["']?[ \t]*:.*(?:\n(?:[ \t].*)?$)*""")
#: It opens as a quoted value would, but goes on after the closing quote.
_PARTLY_QUOTED = lazy_regex(
    r"""(?im)^(description):[ \t]*((?:"[^"\\\n]*"|'[^'\n]*'(?!'))[ \t]*[^\s#].*(?:\n[ \t]+\S.*)*)"""
)


class Head(NamedTuple):
    name: str
    description: str
    variables: tuple[str, ...]


def parse(text: str, folder_name: str) -> Head:
    import yaml

    found = _HEAD.match(text[:_LONGEST_HEAD].translate(_AS_TYPED))
    if not found:
        raise _broken(
            Sentence("It must start with front matter: a line of ---, name and description, and another line of ---.")
        )
    # People write "Use when: …" and "issue #12" unquoted, which YAML would refuse or cut short.
    source = _PARTLY_QUOTED.sub(_quoted, _PLAIN_VALUE.sub(_quoted, _used_fields(found[1] or "")))
    try:
        fields = yaml.load(source, yaml.BaseLoader)  # Which builds only text, lists and mappings.
    except yaml.MarkedYAMLError as error:
        line = Sentence(" at line {line}", line=error.problem_mark.line + 2) if error.problem_mark else ""
        raise _broken(
            Sentence("Its front matter is not valid YAML{line}: {problem}.", line=line, problem=error.problem)
        ) from error
    except yaml.YAMLError as error:
        raise _broken(Sentence("Its front matter holds a control character. Remove it.")) from error
    except RecursionError as error:
        raise _broken(Sentence("Its front matter is nested too deeply.")) from error
    texts = {
        key.lower(): one_line(value)
        for key, value in (fields.items() if isinstance(fields, dict) else ())
        if isinstance(value, str)
    }
    if not texts.get("description"):
        raise _broken(Sentence("Its front matter needs a description, which says when to use it."))
    name = texts.get("name") or one_line(folder_name)
    return Head(
        _printable(name, _LONGEST_NAME),
        _printable(texts["description"], _LONGEST_DESCRIPTION),
        variables.declared(found[1] or ""),
    )


def _used_fields(head: str) -> str:
    """With every other line blank. Other programs' fields are often not valid YAML, and need not be."""
    kept = ""
    for field in _USED_FIELD.finditer(head):
        kept += "\n" * (head.count("\n", 0, field.start()) - kept.count("\n")) + field[0]
    return kept or head


def _quoted(found: re.Match[str]) -> str:
    value = found[2] if found[1].lower() == "description" else found[2].partition(" #")[0]
    return f"{found[1]}: {to_json(one_line(value))}" + "\n" * found[2].count("\n")


def _printable(text: str, limit: int) -> str:
    """YAML lets an emoji be written as two escapes, and half of one is not text."""
    return shorten(text.encode("utf-16", "surrogatepass").decode("utf-16", "replace"), limit)


def _broken(reason: str) -> Refusal:
    return Refusal("broken-skill", reason)
