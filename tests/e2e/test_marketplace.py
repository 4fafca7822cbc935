"""The Human finds a Bot, reads about it and installs it."""

import pytest
from playwright.sync_api import expect

from botharness.testing import Chat
from tests.data.marketplace.github import FakeGitHub
from tests.data.marketplace.support import SCRIBE, shared_catalog
from tests.e2e.axe import assert_accessible
from tests.hosts import HostThread

README = """<p align="center"><img src="logo.png" onerror="alert(1)"></p>

# Scribe

Writes up
meetings. See [the skills](skills/README.md) and [this](javascript:alert(1)). ![A badge](badge.svg)

<script>alert(1)</script>
"""


@pytest.fixture
def github(tmp_path, clock):
    with FakeGitHub(tmp_path / "github", clock) as github:
        yield github


def test_browse_read_and_install(app, home, model, clock, github):
    scribe = github.add("ada/scribe", SCRIBE | {"README.md": README}, description="Keeps notes", stars=3)
    github.add("bob/chef", description="Plans <b>meals</b>", stars=9)
    with HostThread(home, model.environment | github.environment, clock) as host:
        app.open(Chat(host))
        assert github.calls == []
        app.choose("New", "Bot from the Marketplace")
        rows = app.dialog.get_by_role("listitem")
        expect(rows).to_contain_text(["Plans <b>meals</b>", "Minutes"])
        github.down = True
        app.button("Refresh").click()
        expect(app.dialog).to_contain_text("This list may be out of date.")
        github.down = False

        app.dialog.get_by_role("textbox").fill("meetings")
        expect(rows).to_have_count(1)
        rows.click()
        readme = app.page.get_by_role("region", name="README")
        expect(readme).to_have_text("Scribe Writes up meetings. See the skills and this. A badge")
        links = readme.get_by_role("link").evaluate_all("links => links.map(link => link.href)")
        assert links == [f"{github.web_url}/ada/scribe/blob/HEAD/{path}" for path in ("skills/README.md", "badge.svg")]

        app.button("Install").click()
        confirmation = app.page.get_by_role("dialog", name="Install Scribe?")
        expect(confirmation).to_contain_text("third party")
        expect(confirmation).to_contain_text("Start")
        sha = github.push(scribe, {"SOUL.md": "Changed."}, "A late change")
        confirmation.get_by_role("button", name="Install").click()
        expect(confirmation).to_contain_text(f"{sha[:7]} A late change")
        assert_accessible(app.page)
        confirmation.get_by_role("button", name="Install").click()
        expect(app.page.get_by_role("textbox", name="Message Scribe")).to_be_visible()
        expect(app.dialog).to_have_count(0)


def test_paste_and_report_in_a_shared_catalog(app, home, model, clock, github, tmp_path):
    github.add("ada/scribe", SCRIBE, indexed=False)
    with shared_catalog(tmp_path / "catalog.db", github, clock) as url:
        environment = model.environment | github.environment | {"BOTHARNESS_CATALOG_URL": url}
        with HostThread(home, environment) as host:
            app.open(Chat(host))
            app.choose("New", "Bot from the Marketplace")
            app.dialog.get_by_role("textbox").fill("https://github.com/ada/scribe")
            app.page.keyboard.press("Enter")
            app.button("Report").click()
            app.page.get_by_role("dialog", name="Report this Bot").get_by_role("button", name="Report").click()
            expect(app.dialog.get_by_text("Your report was sent.")).to_be_visible()
            app.button("All Bots").click()
            expect(app.dialog.get_by_role("listitem")).to_contain_text("ada/scribe")
            assert_accessible(app.page)
