import random

import pytest

from botharness.core.errors import Refusal
from botharness.testing import Chat, wait_for


def dms(host, *names):
    return [f"dm-{host.call('create', displayName=name)['bot']['slug']}" for name in names]


def section(host, name, *channel_ids):
    return host.call("sectionCreate", name=name, channelIds=channel_ids)["section"]["id"]


def test_a_hidden_or_pinned_channel_keeps_its_place_through_a_restart(host):
    a, b, c, d = dms(host, "A", "B", "C", "D")
    work = section(host, "  Deep \n work ", a, b, c)
    host.call("rosterBatch", action="pin", channelIds=[d, a])
    host.call("rosterBatch", action="hide", channelIds=[b])
    host.call("rosterBatch", action="move", channelIds=[c], sectionId=work, order=[c])
    host.restart()

    host.call("rosterBatch", action="unhide", channelIds=[b])
    assert host.call("rosterBatch", action="unpin", channelIds=[a]) == {
        "pins": [d],
        "hidden": [],
        "sections": [{"id": work, "name": "Deep work", "channelIds": [a, b, c]}],
        "topOrder": [work, d],
        "sortMode": "recent",
        "sortModes": {"pinned": "manual", work: "manual"},
    }


def test_sections_mix_with_loose_channels_and_leave_their_members_where_they_stood(host):
    a, b, c, d = dms(host, "A", "B", "C", "D")
    one, two = section(host, "One", a, b), section(host, "Two")
    assert host.call("topReorder", order=[d, one, "gone", c, two, d])["topOrder"] == [d, one, c, two]
    swapped = host.call("sectionReorder", order=[two, c, one])
    assert (swapped["topOrder"], [each["id"] for each in swapped["sections"]]) == ([d, two, c, one], [two, one])

    host.call("channelAssign", channelId=c, sectionId=one, index=1)
    assert [host.call("sectionRemove", sectionId=one)["removed"] for _ in range(2)] == [True, False]
    (new,) = dms(host, "New")
    assert host.call("rosterGet")["topOrder"] == [new, d, two, a, c, b]


def test_the_default_sort_reaches_the_loose_channels_but_not_a_section_with_its_own(host):
    (a,) = dms(host, "A")
    work = section(host, "Work")
    host.call("rosterSort", scope=work, mode="recent")
    host.call("topReorder", order=[a, work])
    roster = host.call("rosterSort", mode="name")
    assert (roster["sortMode"], roster["sortModes"]) == ("name", {"pinned": "manual", work: "recent"})
    assert host.call("rosterSort", scope=work, mode=None)["sortModes"] == {"pinned": "manual"}


def test_a_refused_change_changes_nothing(host):
    a, b = dms(host, "A", "B")
    work = section(host, "Work", a)
    before = host.call("rosterGet")
    for code, method, args in [
        ("not-found", "rosterBatch", {"action": "hide", "channelIds": [a, "dm-nobody"]}),
        ("not-found", "rosterBatch", {"action": "move", "channelIds": [a, b], "sectionId": "section-gone"}),
        ("not-found", "rosterBatch", {"action": "move", "channelIds": [a], "sectionId": "pinned"}),
        ("not-found", "rosterBatch", {"action": "move", "channelIds": [work]}),
        ("invalid-input", "rosterBatch", {"action": "pin", "channelIds": [a], "sectionId": work}),
        ("invalid-input", "rosterBatch", {"action": "hide", "channelIds": [a], "order": [a]}),
        ("not-found", "pinsSet", {"pins": [a, "dm-nobody"]}),
        ("not-found", "rosterSort", {"scope": "section-gone", "mode": "name"}),
        ("invalid-input", "sectionCreate", {"name": " ", "channelIds": [a]}),
        ("invalid-input", "sectionRename", {"sectionId": work, "name": "\n"}),
    ]:
        with pytest.raises(Refusal) as refused:
            host.call(method, **args)
        assert (refused.value.code, host.call("rosterGet")) == (code, before), args


def test_a_disbanded_group_leaves_the_roster(host):
    chat = Chat(host)
    group = host.call("channelCreate", name="Team", members=[chat.slug])["channel"]["id"]
    section(host, "Work", group)
    host.call("pinsSet", pins=[group, chat.channel_id, group])
    assert host.call("hiddenSet", hidden=[group])["pins"] == [group, chat.channel_id]
    host.call("channelGroupDelete", channelId=group)
    assert group not in str(host.call("rosterGet"))


def test_a_batch_tells_other_windows_once_and_a_message_does_not_make_them_read_everything(host_without_model):
    host = host_without_model
    chat, others = Chat(host), dms(host, "B", "C")
    with host.events(scope="activity") as events:
        host.call("rosterBatch", action="pin", channelIds=others)
        chat.say("Hello")
        wait_for(lambda: ("channel/touched", {"channelId": chat.channel_id}) in events)
    assert [name for name, _ in events].count("roster/changed") == 1


@pytest.mark.parametrize("seed", range(3))
def test_whatever_is_done_each_channel_has_exactly_one_place(host, seed):
    rng = random.Random(seed)
    ids = dms(host, *"ABCDEF")
    roster = host.call("rosterGet")

    def some(among):
        return rng.choices(among, k=rng.randint(1, 5))

    for _ in range(80):
        sections = [each["id"] for each in roster["sections"]]
        somewhere, anything = rng.choice([None, *sections]), some([*ids, *sections, "gone"])
        method, args = rng.choice(
            [
                ("rosterBatch", {"action": rng.choice(["pin", "unpin", "hide", "unhide"]), "channelIds": some(ids)}),
                ("rosterBatch", {"action": "move", "channelIds": some(ids), "sectionId": somewhere, "order": anything}),
                ("rosterBatch", {"action": "pin", "channelIds": some(ids), "order": anything}),
                ("channelAssign", {"channelId": rng.choice(ids), "sectionId": somewhere, "index": rng.randrange(9)}),
                ("sectionCreate", {"name": "Same name", "channelIds": some(ids)}),
                ("sectionRemove", {"sectionId": somewhere or "gone"}),
                ("sectionReorder", {"order": anything}),
                ("topReorder", {"order": anything}),
            ]
        )
        host.call(method, **args)
        roster = host.call("rosterGet")
        sections = [each["id"] for each in roster["sections"]]
        placed = [channel for each in roster["sections"] for channel in each["channelIds"]] + roster["topOrder"]
        assert sorted(placed) == sorted(ids + sections)
        assert [each for each in roster["topOrder"] if each in sections] == sections
        assert all(len(set(roster[kind]) & set(ids)) == len(roster[kind]) for kind in ("pins", "hidden"))
        assert set(roster["sortModes"]) <= {"pinned", "loose", *sections}
