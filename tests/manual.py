"""Reads the manual, and runs its examples."""

import re
import subprocess
import sys
from functools import cache
from itertools import pairwise
from pathlib import Path

from markdown_it import MarkdownIt

from tests.hosts import bare_environment

ROOT = Path(__file__).parent.parent
DOCS = ROOT / "docs"
#: Pages by their path from `docs/`.
GUIDES = ["../README.md", *sorted(page.name for page in DOCS.glob("*.md"))]
REFERENCE = sorted(f"reference/{page.name}" for page in DOCS.glob("reference/*.md"))
#: Those that are not generated.
PAGES = [page for page in GUIDES + REFERENCE if "\n<!-- Generated: " not in (DOCS / page).read_text()]

_EXCUSE = re.compile(r"<!-- not run: \S.+ -->")


@cache
def tokens(page):
    return MarkdownIt("commonmark").enable("table").parse((DOCS / page).read_text())


def anchor_of(heading):
    return re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")


def blocks_to_run(page):
    """Each block of code as (section, language, code), but for one under a comment that says why it is not run."""
    section = page
    for before, token in pairwise(tokens(page)):
        if (before.type, before.tag) == ("heading_open", "h2"):
            section = f"{page}#{anchor_of(token.content)}"
        elif token.type in ("fence", "code_block") and not _EXCUSE.match(before.content.strip()):
            yield section, token.info, token.content


def examples(place, language):
    """Those of a page, or of one section, as in `page.md#anchor`.

    Call it with literals: `test_manual.py` finds such calls, and leaves those examples to the caller.
    """
    page = place.partition("#")[0]
    found = [code for section, kind, code in blocks_to_run(page) if kind == language and place in (page, section)]
    assert found
    return "\n".join(found)


def run_example(code, language, folder, **environment):
    """Returns what it printed. `botharness` is the one that is being tested."""
    environment = bare_environment(**{name: str(value) for name, value in environment.items()})
    environment["PATH"] = f"{Path(sys.executable).parent}:{environment['PATH']}"
    command = {"sh": ["bash", "-eo", "pipefail", "-c"], "python": [sys.executable, "-c"]}[language]
    done = subprocess.run([*command, code], cwd=folder, env=environment, input="", capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout
