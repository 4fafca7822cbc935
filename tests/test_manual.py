"""The manual's examples run, its links lead somewhere, and the things that it names exist."""

import json
import re
import shlex
import tomllib
from functools import cache

import click
import pytest

from botharness import reference
from botharness.app.host import METHODS
from botharness.cli import main
from botharness.testing import Chat, Gate, call, send, wait_for
from tests.manual import DOCS, GUIDES, PAGES, REFERENCE, ROOT, anchor_of, blocks_to_run, examples, run_example, tokens
from tests.support import lay_out


def text_in(*patterns):
    return "\n".join(path.read_text() for pattern in patterns for path in ROOT.glob(pattern) if path != THIS)


THIS = ROOT / "tests/test_manual.py"
#: Examples that have a test of their own, here or beside their feature's.
CLAIMED = set(re.findall(r'examples\("([\w./#-]+)", "(\w+)"\)', text_in("tests/**/test_*.py") + THIS.read_text()))
UNCLAIMED = sorted(
    {
        (section, language)
        for page in PAGES
        for section, language, _ in blocks_to_run(page)
        if CLAIMED.isdisjoint({(page, language), (section, language)})
    }
)


@pytest.fixture
def home(tmp_path):
    return tmp_path / ".botharness"


@pytest.fixture
def run(host, model, tmp_path):
    """As a person whose Host has a Bot named Ada."""
    Chat(host, "Ada")
    model.script = lambda _: send("Done.")

    def run(code, language="sh"):
        printed = run_example(code.replace("http://127.0.0.1:7420", host.url), language, tmp_path, HOME=tmp_path)
        assert not re.search(r'"ok": ?false|"error":', printed)  # curl exits with 0 whatever it was told.
        return printed

    return run


@pytest.mark.parametrize(("section", "language"), UNCLAIMED)
def test_an_example_runs(run, section, language):
    assert language in ("sh", "python"), "Give it a test, or put `<!-- not run: the reason -->` on the line above."
    run(examples(section, language), language)


def test_the_tutorial_ends_with_a_summary_and_a_schedule(host, model, tmp_path):
    folder, summary = tmp_path / "expenses", "Travel: 200 euros. Food: 35 euros."
    model.play(
        call("write", path="MEMORY.md", content="Amounts are in euros."),
        send("Noted."),
        call("read", path="march.csv"),
        call("write", path=str(folder / "summary.md"), content=summary),
        send("Saved."),
    )
    printed = run_example(examples("tutorial.md", "sh"), "sh", tmp_path, HOME=tmp_path)
    assert "03-09,travel,80" in model.requests[3].results[-1]
    assert [text for text in ("Noted.", "Saved.", summary, "Weekly summary") if text not in printed] == []


def test_importing(run, host, tmp_path):
    lay_out(tmp_path / ".nanobot", {"config.json": "{}", "workspace/SOUL.md": "You grow tomatoes."})
    run(examples("data.md#import-from-openclaw-hermes-or-nanobot", "sh"))
    assert len(host.call("list")["bots"]) == 2


def test_the_webhook_wakes_the_bot(run, model):
    run(examples("work.md#webhooks", "sh"))
    wait_for(lambda: model.requests and "The build passed" in model.requests[0].text)


def test_the_mcp_servers_are_accepted(host):
    host.environment["TRACKER_TOKEN"] = "a-token-of-the-tracker"
    host.restart()
    assert host.call("mcpServersSave", config=examples("connections.md", "json")) == {
        "names": ["time", "tracker"],
        "ignored": [],
    }


def test_the_skill_loads(host, chat):
    lay_out(chat.memory, {"skills/notes/SKILL.md": examples("memory.md", "markdown")})
    assert [skill["name"] for skill in host.call("skills", slug=chat.slug)["skills"]] == ["release-notes"]


def test_the_snapshot_has_the_fields_shown(host, chat, model):
    shown = json.loads(examples("reference/formats.md", "json"))
    model.play((gate := Gate()) + send("Done."))
    chat.say("Think")
    (bot,) = wait_for(lambda: host.call("activitySnapshot")["bots"])
    assert shown.keys() == host.call("activitySnapshot").keys()
    assert shown["bots"][0].keys() - {"toolKind"} <= bot.keys()
    gate.open()


def test_the_entry_point_is_the_example_plugins():
    declared = tomllib.loads((ROOT / "examples/journal/pyproject.toml").read_text())["project"]["entry-points"]
    assert tomllib.loads(examples("extending.md", "toml"))["project"]["entry-points"] == declared


def test_the_examples_for_developers(tmp_path):
    declarations, test = examples("development.md", "python").split("from botharness.testing")
    source = text_in("src/botharness/bots/access/*.py")
    assert [line for line in declarations.splitlines() if line.startswith(("@", "def")) and line not in source] == []
    exec(f"from botharness.testing{test}\ntest_it_remembers(folder)", {"folder": tmp_path / "profile"})


def inline(page, *kinds):
    return [child for token in tokens(page) for child in token.children or () if child.type in kinds]


def links(page):
    targets = (link.attrs.get("href") or link.attrs["src"] for link in inline(page, "link_open", "image"))
    return [target for target in targets if "://" not in target]


def anchors(path):
    found = tokens(path)
    headings = (found[at + 1].content for at, token in enumerate(found) if token.type == "heading_open")
    return set(map(anchor_of, headings))


def test_links_lead_somewhere():
    broken = []
    for page in GUIDES + REFERENCE:
        for link in links(page):
            file, _, anchor = link.partition("#")
            path = (DOCS / page).parent / file if file else DOCS / page
            if not path.exists() or (anchor and anchor not in anchors(path)):
                broken.append(f"{page}: {link}")
    assert broken == []


def test_the_index_has_every_page():
    assert {*GUIDES, *REFERENCE} - {"../README.md", "README.md"} - set(links("README.md")) == set()


def test_the_manual_is_short():
    assert len(GUIDES) <= 25
    assert sum(len((DOCS / page).read_text().split()) for page in GUIDES) <= 25_000


def code_in(page):
    """Each span of code, and each line of a shell example, run or not."""
    lines = (line for token in tokens(page) if token.info == "sh" for line in token.content.splitlines())
    return [*(span.content for span in inline(page, "code_inline")), *lines]


def unknown_in(words):
    """The first of a command line's words that is neither a subcommand, an option nor a method."""
    command = main
    for before, word in zip(["", *words], words, strict=False):
        options = {"--help", *(name for each in command.params for name in (*each.opts, *each.secondary_opts))}
        if word.startswith("--") and word not in options:
            return word
        if before == "call" and word.isalpha() and word not in {method.name for method in METHODS}:
            return word
        is_subcommand = isinstance(command, click.Group) and re.fullmatch("[a-z][a-z-]*", word)
        if is_subcommand and not (command := command.get_command(click.Context(command), word)):
            return word
    return None


def test_commands_and_their_options_exist():
    lines = [(page, line) for page in PAGES for code in code_in(page) for line in re.findall(_COMMAND_LINE, code)]
    assert len(lines) > 50
    assert [(page, word) for page, line in lines if (word := unknown_in(shlex.split(line)))] == []


_COMMAND_LINE = r"""(?:^|uv run |\| |\$\()botharness ([^|)#'"]*)"""
#: What is named alone in a span of code: options, variables, methods and fields, tools and arguments, and error codes.
_NAME = r"--[a-z-]+|[A-Z]+(_[A-Z]+)+|[a-z]+([A-Z][a-z]+)+|[a-z]+(_[a-z]+)+|[a-z]+(-[a-z]+)+"
#: Names that belong to other programs, or that the source puts together.
_FOREIGN = [
    "--api-key",
    "--enable-auto-tool-choice",
    "--reinstall",
    "--tool-call-parser",
    "allowed-tools",
    "autoApprove",
    "extraDirs",
    "HTTP_PROXY",
    "HTTPS_PROXY",
    "https_proxy",
    "id_rsa",
    "no_proxy",
    "reverse_proxy",
    "OTEL_EXPORTER_OTLP_ENDPOINT",
    "OTEL_SDK_DISABLED",
]


@cache
def words_of_the_product():
    source = text_in("src/**/*.py", "web/src/**/*.ts*", "benchmarks/**/*.py", "*.py", "pyproject.toml", ".ci/run")
    source += text_in("tests/e2e/axe.py", "tests/models/local/conftest.py")
    # Fields are in camel case on the wire, and OpenAI's codes have underscores.
    source += re.sub(r"_([a-z])", lambda found: found[1].upper(), source) + source.replace("-", "_")
    declared = "".join(reference.render(page) for page in ("methods", "tools", "commands"))
    return {*re.findall(r"[\w-]+", source + declared), *re.findall(r"\w+", source)}


def test_what_is_named_exists():
    named = {(page, code.partition("(")[0].partition(" ")[0]) for page in PAGES for code in code_in(page)}
    known = words_of_the_product() | {*_FOREIGN}
    assert sorted((page, name) for page, name in named if re.fullmatch(_NAME, name) and name not in known) == []


def test_the_files_and_modules_that_are_named_exist():
    paths = r"(?:src/botharness|tests|docs|examples|benchmarks|web)/[\w./-]*"
    named = {
        (page, path.replace(".", "/") + "*" if path.startswith("benchmarks.") else path)
        for page in PAGES
        for code in code_in(page)
        for path in re.findall(rf"(?:^|[ ]|\./)({paths}|benchmarks\.\w+)", code)
    }
    assert sorted((page, path) for page, path in named if not any(ROOT.glob(path.rstrip("/")))) == []
    modules = {code for page in PAGES for code in code_in(page) if re.fullmatch(r"\w+/[\w/]+\.py", code)}
    assert [
        path for path in modules if not any((root / path).exists() for root in (ROOT, ROOT / "src/botharness"))
    ] == []


def test_every_command_and_variable_is_described():
    manual = "\n".join((DOCS / page).read_text() for page in PAGES)
    variables = set(re.findall(r"BOTHARNESS_[A-Z_]+", text_in("src/**/*.py"))) - {"BOTHARNESS_COMPLETE"}  # click's own
    names = [*variables, *(f"botharness {name}" for name in main.commands)]
    assert [name for name in names if name not in manual] == []


def test_every_extra_is_described():
    declared = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["optional-dependencies"]
    assert set(declared) <= set(code_in("install.md"))
