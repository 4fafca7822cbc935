"""Random sends, policy edits, membership changes and restarts, with Bots that talk, pry and are caught mid-Turn.

What each Bot was shown is taken from the model's side, and what it should have been shown from a model kept here.
"""

import random
import re
from collections import defaultdict

import pytest

from botharness.testing import Gate, call, sleep, wait_for
from tests.chat.groups.team import items, name_in

MODES = ("all", "digest", "mentions", "silent")
ITEM = re.compile(r"<inbox-item ([^>]*)>\n(.*?)\n</inbox-item>", re.DOTALL)
TOKEN = re.compile(r"tok\d+x")


class World:
    def __init__(self, team, clock, seed):
        self.team, self.host, self.clock, self.random = team, team.host, clock, random.Random(seed)
        slugs = [bot.slug for bot in team.bots]
        self.groups = [team.id, self.host.call("channelCreate", name="Two", members=slugs)["channel"]["id"]]
        self.members = {group: set(team.bots) for group in self.groups}
        self.modes = defaultdict(lambda: "digest")
        self.gate = None
        #: By Bot: the tokens that must reach it, those that may, and those that it has no business knowing.
        self.owed, self.admitted, self.secret = (defaultdict(set) for _ in range(3))
        self.group_of = {}
        team.model.script = self.answer

    def answer(self, request):
        if not items(request):
            return sleep()
        dice = random.Random(request.input.count("tok") + len(request.messages))
        group = dice.choice(self.groups)
        acts = [
            sleep(),
            call("channel_read", channel_id=group, limit=3),
            call("recall", query="word"),
            call("channel_read", scope="joined", text="word", limit=2),
            call("channel_send", channel_id=group, body="noted"),
        ]
        return (self.gate + dice.choice(acts)) if self.gate else dice.choice(acts)

    def send(self, bot, group):
        token = f"tok{len(self.group_of)}x"
        self.group_of[token] = group
        target = bot if bot in self.members[group] and self.random.random() < 0.4 else None
        for each in self.team.bots:
            if each not in self.members[group]:
                self.secret[each].add(token)
                continue
            if each is target or self.modes[each, group] != "silent":
                self.admitted[each].add(token)
            if each is target or self.modes[each, group] in ("all", "digest"):
                self.owed[each].add(token)
        if target:
            self.team.mention(target, f"word {token}", channelId=group)
        else:
            self.team.say(f"word {token}", channelId=group)

    def set_mode(self, bot, group):
        if bot in self.members[group]:
            self.modes[bot, group] = self.random.choice(MODES)
            count, seconds = self.random.randint(1, 6), self.random.randint(1, 90)
            self.team.wake(bot, self.modes[bot, group], channelId=group, count=count, intervalSeconds=seconds)

    def set_delivery(self, bot, _):
        delivery = self.random.choice(("steer", "turn"))
        self.host.call(
            "botSourcePolicySet", slug=bot.slug, sourceClass="group-mention", wake="immediate", delivery=delivery
        )

    def come_or_go(self, bot, group):
        there = {token for token, where in self.group_of.items() if where == group}
        if bot in self.members[group]:
            self.host.call("channelGroupMemberRemove", channelId=group, slug=bot.slug)
            self.owed[bot] -= there
        else:
            self.check_secrets()  # A member may read a Group's history.
            self.secret[bot] -= there
            self.host.call("channelGroupInvite", channelId=group, slug=bot.slug)
        self.members[group] ^= {bot}

    def pause_or_resume(self, bot, _):
        self.host.call(self.random.choice(("pause", "resume", "resume")), slug=bot.slug)

    def hold_or_release(self, *_):
        gate, self.gate = self.gate, None if self.gate else Gate()
        if gate:
            gate.open()

    def tick(self, *_):
        self.clock.advance(self.random.randint(1, 40))

    def restart(self, *_):
        self.host.restart()

    def log_of(self, bot):
        """A Session's requests only grow, so the last holds all that it was ever shown."""
        requests = [request for request in self.team.model.requests if name_in(request) == bot.name]
        return requests[-1].text if requests else ""

    def check_secrets(self):
        for bot in self.team.bots:
            assert not self.secret[bot] & set(TOKEN.findall(self.log_of(bot)))


@pytest.mark.parametrize("seed", range(6))
def test_nothing_is_shown_twice_stranded_or_shown_to_an_outsider(host, team, clock, seed):
    host.call("teamSettingsSet", hopLimit=2)
    world = World(team, clock, seed)
    weights = {
        world.send: 24,
        world.set_mode: 6,
        world.set_delivery: 2,
        world.come_or_go: 4,
        world.pause_or_resume: 2,
        world.hold_or_release: 4,
        world.tick: 4,
        world.restart: 1,
    }
    for step in world.random.choices(list(weights), weights.values(), k=100):
        step(world.random.choice(team.bots), world.random.choice(world.groups))
    if world.gate:
        world.hold_or_release()
    for bot in team.bots:
        host.call("resume", slug=bot.slug)

    def drained():
        clock.advance(3600)
        return not host.query("SELECT 1 FROM admissions WHERE wakes AND state NOT IN ('handled', 'revoked')")

    wait_for(drained)
    team.settle()
    world.check_secrets()
    for bot in team.bots:
        log = world.log_of(bot)
        mail = ITEM.findall(log)
        assert len({head for head, _ in mail}) == len(mail)
        assert {token for _, body in mail for token in TOKEN.findall(body)} <= world.admitted[bot]
        assert world.owed[bot] <= set(TOKEN.findall(log))
