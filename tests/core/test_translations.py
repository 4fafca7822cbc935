"""Every sentence that the web app can show from the Host has its Chinese."""

import ast
import json
from collections import Counter
from fnmatch import fnmatch
from pathlib import Path
from string import Formatter

import pytest

ROOT = Path(__file__).parents[2]
SOURCE = ROOT / "src/botharness"
CATALOG = ROOT / "web/src/core/i18n/zh-CN"

#: Only a model, the command line or another program meets these modules' refusals. A `Sentence` counts anywhere.
NOT_IN_THE_WEB_APP = """
    */*_tools.py */tools.py
    agent/assignments/reports.py agent/assignments/role.py agent/decisions/replies.py
    agent/orchestrator/* agent/recall/* agent/shell/*
    app/completions/* app/operations/* app/server/listener.py app/server/stream.py app/setup/manual.py
    app/setup/model_choice.py app/setup/proposals.py app/setup/settings.py
    bots/plans/delegation.py
    chat/groups/colleagues.py
    cli/*
    client.py
    core/method.py core/migrations.py core/profile.py core/tool.py
    data/marketplace/moderation.py
    engine/files/changes.py engine/files/documents.py engine/files/editor.py engine/files/files.py
    engine/files/naming.py engine/files/patterns.py engine/files/roots.py engine/files/search.py
    engine/files/uploads.py engine/sandbox/* engine/sessions/calls.py engine/sessions/discovery.py
    engine/sessions/toolbox.py engine/sessions/turn.py
    im/answers.py im/reach.py im/webhooks/deliveries.py
    testing/*
    tools/accounts/calendar/agenda.py tools/accounts/calendar/jobs.py
    tools/accounts/mail/mailbox.py tools/accounts/offers.py
    tools/browser/driver.py tools/browser/link.py tools/browser/managed_tab.py tools/browser/reading.py
    tools/browser/tab.py tools/computer/driver.py tools/computer/keys.py tools/computer/sight.py tools/gui/guard.py
    tools/gui/keys.py tools/mcp/sdk.py tools/web/fetching.py tools/web/reading.py tools/workers/browsing.py
    tools/workers/dispatcher.py tools/workers/limits.py tools/workers/wire.py tools/workers/worker.py
""".split()  # noqa: SIM905


def name_of(node):
    return getattr(node, "id", None) or getattr(node, "attr", None)


def refusal_classes(nodes):
    bases = [(node.name, set(map(name_of, node.bases))) for node in nodes if isinstance(node, ast.ClassDef)]
    names = {"Refusal"}
    while more := {name for name, parents in bases if parents & names} - names:
        names |= more
    return names


def literals(node):
    """The strings that an argument is made of, other than those that it passes to a function."""
    match node:
        case ast.Constant(value=str()) | ast.JoinedStr():
            return [node]
        case ast.IfExp(body=one, orelse=other) | ast.BinOp(left=one, right=other):
            return literals(one) + literals(other)
        case ast.Call(func=ast.Attribute(value=subject)):
            return literals(subject)
    return []


def sentences_in_source():
    """Each sentence's module, the call that makes it, and its string."""
    modules = {
        path.relative_to(SOURCE).as_posix(): [
            node for node in ast.walk(ast.parse(path.read_bytes())) if isinstance(node, ast.Call | ast.ClassDef)
        ]
        for path in sorted(SOURCE.rglob("*.py"))
    }
    refusals = refusal_classes(node for nodes in modules.values() for node in nodes)
    for module, nodes in modules.items():
        is_shown = not any(fnmatch(module, pattern) for pattern in NOT_IN_THE_WEB_APP)
        makers = {"Sentence", *(refusals if is_shown else ())}
        for call in nodes:
            if isinstance(call, ast.Call) and name_of(call.func) in makers:
                has_code = name_of(call.func) in ("Refusal", "ModelError")
                for argument in call.args[has_code : has_code + 1]:
                    yield from ((module, call, string) for string in literals(argument))


def parameters(template):
    return {name for _, name, _, _ in Formatter().parse(template) if name}


def has_words(template):
    return any(letter.isalpha() for literal, *_ in Formatter().parse(template) for letter in literal)


@pytest.fixture(scope="module")
def found():
    return list(sentences_in_source())


@pytest.fixture(scope="module")
def said(found):
    """The module of each template that has something to translate."""
    return {each.value: module for module, _, each in found if isinstance(each, ast.Constant) and has_words(each.value)}


@pytest.fixture(scope="module")
def entries():
    files = sorted(CATALOG.glob("*.json"))
    return [entry for file in files for entry in json.loads(file.read_bytes(), object_pairs_hook=list)]


def require_none(faults, advice):
    if faults:
        pytest.fail("\n".join([advice, *faults]), pytrace=False)


def test_no_sentence_is_an_f_string(found):
    faults = [f"{at}:{each.lineno}: {ast.unparse(each)}" for at, _, each in found if isinstance(each, ast.JoinedStr)]
    require_none(faults, 'Write these as templates, such as NotFound("There is no folder {path}.", path=path):')


def test_every_template_is_given_its_parameters(found):
    faults = [
        f"{module}:{each.lineno}: {each.value}"
        for module, call, each in found
        if isinstance(each, ast.Constant) and parameters(each.value) - {keyword.arg for keyword in call.keywords}
    ]
    require_none(faults, "These name a parameter that the call does not pass:")


def test_every_sentence_has_a_translation(said, entries):
    faults = [
        f"{'.'.join(Path(said[english]).parent.parts[:2])}.json: {json.dumps(english, ensure_ascii=False)}"
        for english in said.keys() - dict(entries).keys()
    ]
    require_none(sorted(faults), f"Translate these in {CATALOG.relative_to(ROOT)}:")


def test_a_translation_has_the_parameters_of_its_english(entries):
    faults = [f"{english} → {chinese}" for english, chinese in entries if parameters(english) != parameters(chinese)]
    require_none(faults, "These differ in their parameters:")


def test_what_is_reworded_in_english_is_still_said_and_keeps_to_its_parameters(said):
    reworded = json.loads(CATALOG.with_name("en.json").read_bytes())
    faults = [old for old, new in reworded.items() if old not in said or parameters(new) - parameters(old)]
    require_none(faults, "Bring these in step, in web/src/core/i18n/en.json:")


def test_the_catalog_has_nothing_left_over(said, entries):
    counts = Counter(english for english, _ in entries)
    faults = [english for english, count in counts.items() if english not in said or count > 1]
    require_none(faults, "The Host no longer says these, or the catalog has them twice:")
