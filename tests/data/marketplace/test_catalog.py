"""The catalog inside a Host."""

import asyncio
import random

import pytest
from aiohttp import web

from botharness.core.errors import InvalidInput, Refusal
from botharness.data.marketplace import crawler
from botharness.testing import wait_for
from tests.data.marketplace.github import TOKEN
from tests.data.marketplace.support import SCRIBE, listed, updated


@pytest.fixture
def without_files(monkeypatch):
    """Looking for a README in each of many empty repositories would take most of a test's time."""
    monkeypatch.setattr(crawler.Crawler, "read_changed", lambda _: asyncio.sleep(0))


def every_page(host, between_pages=lambda: None, **args):
    found, cursor = [], {}
    while True:
        page = host.call("marketplaceList", **args, **cursor)
        found += page["listings"]
        if "nextCursor" not in page:
            return found
        cursor = {"cursor": page["nextCursor"]}
        between_pages()


def test_github_is_asked_only_on_opening_and_the_cache_shows_offline(host, github, clock):
    scribe = github.add("ada/scribe", SCRIBE, description="Keeps notes", stars=3)
    github.add("ada/secret", private=True)
    github.add("ada/dotfiles", topics=["shell"])
    assert not (host.home / "marketplace.db").exists()
    assert (listed(host), github.calls) == ([], [])

    with host.events(scope="activity") as events:
        wait_for(lambda: events)
        assert "problem" not in updated(host)
        wait_for(lambda: "marketplace/changed" in dict(events))
    [listing] = host.call("marketplaceList")["listings"]
    assert (listing["name"], listing["roles"], listing["description"]) == ("Scribe", ["Minutes"], "Keeps notes")

    github.calls.clear()
    updated(host)
    clock.advance(86_400)
    host.restart()
    assert (listed(host), github.calls) == (["ada/scribe"], [])

    github.down = True
    assert "GitHub cannot be reached" in updated(host)["problem"]
    assert listed(host, query="meetings") == ["ada/scribe"]
    assert host.call("marketplaceGet", id=scribe.id)["readme"] == SCRIBE["README.md"]


def test_discovery_passes_the_search_depth_and_waits_out_the_rate_limit(host, github, clock, without_files):
    names = {github.add(f"many/bot{number}", stars=number % 7).name for number in range(1150)}
    host.call("marketplaceOpen")

    def finished():
        if clock.sleeps and github.count("/api/search"):
            clock.advance(60)
        return not host.call("marketplaceState").get("updating")

    wait_for(finished, seconds=60)
    assert {listing["repository"] for listing in every_page(host)} == names
    assert (github.count("/api/search") > 10, github.over_limit) == (True, 0)
    assert len(listed(host, query="many")) == 200


@pytest.mark.parametrize(("sort", "key"), [("stars", "stars"), ("updated", "updatedAt")])
def test_pages_neither_skip_nor_repeat_while_listings_arrive(host, github, clock, without_files, sort, key):
    chance = random.Random(8)
    names = {github.add(f"old/bot{number}", stars=chance.randrange(4)).name for number in range(95)}
    updated(host)

    def add_a_leader():
        github.add(f"new/bot{len(github.repositories)}", stars=99)
        updated(host, force=True)

    found = every_page(host, add_a_leader, sort=sort)
    assert sorted(listing["repository"] for listing in found) == sorted(names)
    assert [listing[key] for listing in found] == sorted((listing[key] for listing in found), reverse=True)
    for cursor in ("x", "W10=", "桂", "WzFlMzAsImEiXQ=="):
        with pytest.raises(Refusal, match="cursor"):
            listed(host, sort=sort, cursor=cursor)


def test_search_ranks_names_over_readmes_and_takes_any_text(host, github):
    github.add("ada/scribe", SCRIBE, stars=50)
    github.add("bob/meetings", {"readme.md": b"\xef\xbb\xbf# Caf\xc3\xa9\r\n\xff", ".botharness/bot.json": "{"})
    github.add("bob/long", {"docs/README.md": "桂" * 30_000})
    updated(host)
    assert listed(host, query="meeting") == listed(host, query="meeti") == ["bob/meetings", "ada/scribe"]
    assert listed(host, query="纪要") == listed(host, query="minutes") == ["ada/scribe"]
    assert listed(host, query="cafe") == ["bob/meetings"]
    for query in ('"', "NEAR(", "a OR", "names:*", "\0", "'; DROP TABLE listings --"):
        assert listed(host, query=query) == []
    short, long = (host.call("marketplaceGet", id=each.id) for each in github.repositories[1:])
    assert (short["listing"]["name"], short["readme"][:6]) == ("meetings", "# Café")
    assert long["readme"] == "桂" * 16_000 + "\n\n…"
    assert long["readmeUrl"].endswith("/bob/long/blob/HEAD/docs/README.md")


@pytest.mark.parametrize("token", ["", TOKEN])
def test_a_refresh_follows_renames_and_unlists_what_is_withdrawn(host, github, clock, token):
    host.environment["GITHUB_TOKEN"] = token
    host.restart()
    renamed, edited = github.add("ada/old", SCRIBE), github.add("ada/edited", {"README.md": "apples"})
    untagged, hidden, deleted, lagging = (github.add(f"ada/{name}") for name in ("a", "b", "c", "lagging"))
    updated(host)
    clock.advance(3600)

    renamed.name, renamed.former_names, renamed.indexed = "bob/new", ["ada/old"], False
    github.push(edited, {"README.md": "pears"})
    untagged.topics, hidden.private, lagging.indexed = [], True, False
    github.repositories.remove(deleted)
    github.calls.clear()
    assert "problem" not in updated(host)
    assert sorted(listed(host)) == ["ada/edited", "ada/lagging", "bob/new"]
    assert (listed(host, query="apples"), listed(host, query="pears")) == ([], ["ada/edited"])
    assert listed(host, query="bob meetings") == ["bob/new"]
    assert github.count("/raw/") == github.count("/raw/ada/edited")
    assert (github.count("/api/graphql"), github.tokens_at_raw) == (bool(token), 0)


def test_a_fault_at_github_unlists_nothing(host, github, clock):
    host.environment["GITHUB_TOKEN"] = TOKEN
    host.restart()
    scribe = github.add("ada/scribe")
    updated(host)
    clock.advance(3600)
    scribe.indexed, github.graphql_error = False, {"type": "SERVICE_UNAVAILABLE", "message": "Timed out"}
    assert "Timed out" in updated(host)["problem"]
    for fault, cause in [(web.Response(status=502), "502"), (web.Response(text="<html>"), "cannot be read")]:
        github.faults.append(fault)
        assert cause in updated(host)["problem"]
    host.environment["GITHUB_TOKEN"] = "expired-0123456789"
    host.restart()
    assert "GITHUB_TOKEN" in updated(host)["problem"]
    assert listed(host) == ["ada/scribe"]


@pytest.mark.parametrize(("headers", "seconds"), [({"Retry-After": "300"}, 300), ({}, 60)])
def test_nothing_is_asked_until_a_secondary_limit_lifts(host, github, clock, headers, seconds):
    github.add("ada/scribe")
    message = {"message": "You have exceeded a secondary rate limit."}
    github.faults.append(web.json_response(message, status=403, headers=headers))
    for wait in (seconds - 1, 1):
        with pytest.raises(Refusal, match="rate limit") as refused:
            host.call("marketplaceAdd", url="ada/scribe")
        assert (refused.value.code, len(github.calls)) == ("marketplace-unavailable", 1)
        clock.advance(wait)
    assert host.call("marketplaceAdd", url="ada/scribe")["readme"] == ""


def test_a_rate_limit_counts_down_and_is_gone_when_it_ends(host, github, clock):
    github.faults.append(web.json_response({}, status=429, headers={"Retry-After": "540"}))
    assert "next 9 min" in updated(host)["problem"]
    clock.advance(300)
    wait_for(lambda: "next 4 min" in host.call("marketplaceState")["problem"])
    clock.advance(240)
    wait_for(lambda: "problem" not in host.call("marketplaceState"))


def test_a_pasted_address_is_listed_at_once_if_its_owner_agrees(host, github):
    github.add("Ada/scribe", SCRIBE, indexed=False)
    github.add("ada/dotfiles", topics=[])
    github.add("ada/secret", private=True)
    assert host.call("marketplaceAdd", url="https://github.com/ada/scribe")["listing"]["name"] == "Scribe"
    for name, code in [("dotfiles", "topic-missing"), ("secret", "not-found"), ("nothing", "not-found")]:
        with pytest.raises(Refusal) as refused:
            host.call("marketplaceAdd", url=f"https://github.com/ada/{name}")
        assert refused.value.code == code
    assert listed(host) == ["Ada/scribe"]


def test_addresses_as_people_paste_them():
    for pasted in (
        " https://github.com/ada/my.bot/\n",
        "HTTP://WWW.GitHub.com/ada/my.bot.git",
        "github.com/ada/my.bot/tree/main/skills?tab=readme#top",
        "git@github.com:ada/my.bot.git",
        "ada/my.bot",
    ):
        assert crawler.repository_in(pasted) == "ada/my.bot"
    for pasted in (
        "",
        "https://github.com/ada",
        "https://a.invalid/ada/bot",
        "ada/..",
        "../user",
        "ada/%2e%2e",
        "a b/c",
    ):
        with pytest.raises(InvalidInput):
            crawler.repository_in(pasted)


def test_a_damaged_cache_is_fetched_again(host, github):
    github.add("ada/scribe")
    updated(host)
    host.stop()
    (host.home / "marketplace.db").write_bytes(b"garbage" * 1000)
    host.start()
    updated(host)
    assert listed(host) == ["ada/scribe"]
