"""`botharness catalog serve`, and a Host that uses it."""

import json
import re
import subprocess
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest

from botharness.core.errors import Refusal
from botharness.data.marketplace import limits, moderation, proof, service
from botharness.testing import wait_for
from tests.data.marketplace.github import TOKEN
from tests.data.marketplace.support import SCRIBE, listed, shared_catalog
from tests.hosts import COMMAND, HostThread, bare_environment


@pytest.fixture(autouse=True)
def easy_proofs(monkeypatch):
    monkeypatch.setattr(proof, "_COST", 1)


@pytest.fixture
def database(tmp_path):
    return tmp_path / "catalog.db"


class Caller:
    """Someone behind the catalog's proxy. The address is only written in a header."""

    def __init__(self, url, address="192.0.2.1"):
        self._server, self._headers = urlsplit(url).netloc, {"X-Forwarded-For": address}

    def ask(self, path, body=None):
        with closing(HTTPConnection(self._server, timeout=15)) as connection:
            connection.request("POST" if body else "GET", f"/v1/{path}", body and json.dumps(body), self._headers)
            response = connection.getresponse()
            return response.status, json.loads(response.read())

    def proof(self):
        return proof.solve(self.ask("challenge")[1])

    def report(self, repository, altcha=None):
        return self.ask("reports", {"id": repository.id, "reason": "Spam\x1b[2J", "altcha": altcha or self.proof()})[0]

    def listed(self):
        return {listing["repository"]: listing["stars"] for listing in self.ask("listings")[1]["listings"]}


def settled(clock):
    """Waits for the jobs to sleep, and returns for how long."""
    return wait_for(lambda: clock.sleeps)[0]


def command(database, *arguments):
    line = [*COMMAND, "catalog", *arguments, "--database", database]
    return subprocess.run(line, env=bare_environment(), capture_output=True, text=True)


def test_it_refreshes_hourly_and_discovers_daily_through_restarts_and_outages(database, github, clock):
    old = [github.add(f"ada/bot{number}") for number in range(120)]
    with shared_catalog(database, github, clock) as url:
        assert settled(clock) == pytest.approx(3600, abs=0.01)
        old[0].stars = 5
        github.add("bob/new", stars=9)
        github.calls.clear()
        clock.advance(3600)
        settled(clock)
        assert github.calls == ["/api/graphql"] * 2
        assert next(iter(Caller(url).listed().items())) == ("ada/bot0", 5)

    wait_for(lambda: not clock.sleeps)
    with shared_catalog(database, github, clock) as url:
        settled(clock)
        assert len(github.calls) == 2
        github.down = True
        clock.advance(23 * 3600)
        assert settled(clock) == service.RETRY_SECONDS
        github.down = False
        clock.advance(service.RETRY_SECONDS)
        settled(clock)
        assert Caller(url).listed()["bob/new"] == 9


def test_a_host_browses_pastes_reports_and_installs_through_it(database, github, clock, home):
    with shared_catalog(database, github, clock) as url:
        settled(clock)
        scribe = github.add("ada/scribe", SCRIBE, indexed=False)
        with HostThread(home, github.environment | {"BOTHARNESS_CATALOG_URL": url}) as host:
            assert host.call("marketplaceOpen")["shared"]
            with pytest.raises(Refusal) as refused:
                host.call("marketplaceAdd", url="ada/nothing")
            assert refused.value.code == "not-found"
            host.call("marketplaceAdd", url="https://github.com/ada/scribe")
            assert listed(host) == listed(host, query="会议 & write") == ["ada/scribe"]
            host.call("marketplaceReport", id=scribe.id, reason="Rude")
            sha = host.call("marketplacePreview", id=scribe.id)["commit"]["sha"]
            assert host.call("marketplaceInstall", id=scribe.id, commit=sha)["bot"]["displayName"] == "Scribe"
            assert not (home / "marketplace.db").exists()


def test_distinct_reports_hide_a_bot_until_the_operator_rules(database, github, clock):
    scribe = github.add("ada/scribe")
    with shared_catalog(database, github, clock, behind_proxy=True) as url:
        settled(clock)
        one_subscriber = [f"198.51.100.{number}, 2001:db8::{number}" for number in range(moderation.REPORTS_THAT_HIDE)]
        assert {Caller(url, address).report(scribe) for address in one_subscriber} == {200}
        assert Caller(url).listed()
        for number in range(moderation.REPORTS_THAT_HIDE - 1):
            Caller(url, f"192.0.2.{number}").report(scribe)
        caller = Caller(url, "192.0.2.99")
        assert caller.listed() == {}
        assert caller.ask("listings", {"url": "ada/scribe", "altcha": caller.proof()})[0] == 404

        assert command(database, "reports").stdout.startswith("ada/scribe: hidden, reports: 5\n  'Spam\\x1b[2J'")
        assert command(database, "rule", "Ada/Scribe", "listed").returncode == 0
        assert (caller.report(scribe), caller.listed()) == (200, {"ada/scribe": 0})
    assert b"192.0.2" not in database.read_bytes()


def test_each_paste_or_report_needs_a_fresh_proof_and_is_counted(database, github, clock):
    scribe = github.add("ada/scribe")
    with shared_catalog(database, github, clock) as url:
        settled(clock)
        caller = Caller(url)
        forged = proof.solve(proof.challenge("another secret", clock.now()))
        assert [caller.report(scribe, altcha) for altcha in (forged, "garbage", "e30=", "W10=")] == [403] * 4
        once, late = caller.proof(), caller.proof()
        assert [caller.report(scribe, once), caller.report(scribe, once)] == [200, 403]
        clock.advance(proof.LIFETIME.total_seconds() + 1)
        assert caller.report(scribe, late) == 403

        # With no proxy declared, the header is nobody's word.
        statuses = [Caller(url, f"192.0.2.{number}").report(scribe) for number in range(limits.WRITES_AN_HOUR)]
        assert statuses == [200] * (limits.WRITES_AN_HOUR - 1) + [429]
        assert caller.listed()
        clock.advance(3600)
        assert caller.report(scribe) == 200
        assert caller.ask("listings?sort=name")[1]["code"] == "invalid-input"
        assert [caller.ask("state")[0] for _ in range(limits.REQUESTS_A_MINUTE)][-1] == 429


def test_a_host_does_no_unbounded_work_for_a_catalog(clock):
    offered = proof.challenge("secret", clock.now())
    for challenge in ({}, offered | {"parameters": offered["parameters"] | {"cost": 10**9}}):
        with pytest.raises(Refusal, match="shared catalog"):
            proof.solve(challenge)


def test_the_command_serves_until_it_is_stopped(database, github):
    github.add("ada/scribe")
    line = [*COMMAND, "catalog", "serve", "--database", database, "--port", "0"]
    environment = bare_environment(**github.environment)
    assert "Set GITHUB_TOKEN" in subprocess.run(line, env=environment, capture_output=True, text=True).stderr
    with subprocess.Popen(
        line, env=environment | {"GITHUB_TOKEN": TOKEN}, stdout=subprocess.PIPE, text=True
    ) as process:
        try:
            assert wait_for(Caller(re.search(r"http://\S+", process.stdout.readline())[0]).listed) == {"ada/scribe": 0}
        finally:
            process.terminate()
    assert process.returncode == 0
