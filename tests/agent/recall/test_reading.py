import json
from zoneinfo import ZoneInfo

import pytest

from botharness.testing import call
from tests.chat.groups.team import Team


@pytest.fixture
def team(host, model):
    team = Team(host, model)
    for bot in team.bots:
        team.wake(bot, "silent")
    return team


def read(team, **arguments):
    (result,) = team.ada.run(call("channel_read", **{"channel_id": team.id} | arguments))
    assert len(json.dumps(result, ensure_ascii=False, separators=(",", ":")).encode("utf-16-le")) <= 2 * 12_000
    return result


def bodies(result):
    return [message["body"] for message in result["messages"]]


def test_dates_are_in_the_humans_zone(host, team, clock):
    team.say("hello")
    ahead, behind = "Pacific/Kiritimati", "Pacific/Pago_Pago"  # 25 hours apart, so never on the same date.
    day = clock.now().astimezone(ZoneInfo(ahead)).date().isoformat()
    for zone, found in ((ahead, ["hello"]), (behind, [])):
        host.call("timeZoneSet", timeZone=zone)
        assert bodies(read(team, since=day, until=day)) == found


def test_filters_cover_the_whole_history(team, clock):
    first_day = clock.now().date().isoformat()
    old = team.say("deployment one")
    clock.advance(86_400)
    team.bob.run(call("channel_send", channel_id=team.id, body="deployment 部署 two"))
    team.say("lunch")
    team.ada.ask("my deployment")
    team.cy.ask("private deployment")
    assert bodies(read(team, text="deploy")) == ["deployment one", "deployment 部署 two"]
    assert bodies(read(team, text="部署")) == bodies(read(team, author_bot_id=team.bob.slug)) == ["deployment 部署 two"]
    assert bodies(read(team, author_kind="human", since=clock.now().date().isoformat())) == ["lunch"]
    assert bodies(read(team, until=first_day)) == bodies(read(team, around=old["id"], limit=1)) == ["deployment one"]
    assert len(bodies(read(team, channel_id=None, scope="joined", text="deployment"))) == 3
    for wrong in (
        {"scope": "joined", "text": "x"},
        {"since": "soon"},
        {"since": "2030-01-02", "until": "2030-01-01"},
        {"author_kind": "human", "author_bot_id": team.bob.slug},
        {"text": "lunch", "cursor": read(team, limit=1)["nextCursor"]},
    ):
        assert "invalid-input" in str(read(team, **wrong))


def test_pages_keep_to_the_budget_lose_nothing_and_observe_only_what_they_return(team):
    sent = [team.say(f"{number} " + "🙂" * 1500) for number in range(8)]
    page = read(team, limit=200)
    assert bodies(page) == [message["body"] for message in sent[5:]]
    assert [team.receipts(message)[0] for message in sent[4:6]] == ["deferred", "handled"]
    seen = bodies(page)
    while "nextCursor" in page:
        page = read(team, limit=200, cursor=page["nextCursor"])
        seen = bodies(page) + seen
    assert seen == [message["body"] for message in sent]
    assert sent[1]["body"] in bodies(read(team, around=sent[1]["id"]))

    huge = team.say('"quoted"\n' * 2500 + "end")
    (part,) = read(team)["messages"]
    assert team.receipts(huge)[0] == "deferred"
    whole = part["body"]
    while "contentCursor" in part:
        (part,) = read(team, message_id=huge["id"], content_cursor=part["contentCursor"])["messages"]
        whole += part["body"]
    assert (whole, team.receipts(huge)[0]) == (huge["body"], "handled")
