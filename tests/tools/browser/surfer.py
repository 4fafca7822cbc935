"""A scripted Bot with Browser Access, and the Human in its viewer."""

import json
import re
from contextlib import asynccontextmanager

import aiohttp

from botharness.testing import Chat, call, sleep, wait_for
from tests.support import decide


class Surfer(Chat):
    uses = "browser"

    def __init__(self, host, model, name="Atlas"):
        super().__init__(host, name)
        self.model = model
        self.hand("handAccessSet", access=True)

    def hand(self, method, **arguments):
        return self.host.call(method, slug=self.slug, hand=self.uses, **arguments)

    def status(self):
        return self.host.call("browserStatus", slug=self.slug)

    def start(self, verb, /, **arguments):
        """Returns the list that will get the call's result."""
        results = []
        self.model.play(call(f"{self.uses}_{verb}", **arguments), lambda got: results.extend(got.results) or sleep())
        self.say("Go on.")
        return results

    def finish(self, results):
        wait_for(lambda: results, seconds=60)
        self.wait_until_idle()
        return results[0]

    def do(self, verb, /, **arguments):
        return self.finish(self.start(verb, **arguments))

    def first(self, verb, /, **arguments):
        """A call that the Human must allow. Returns the mail with its result."""
        assert json.loads(self.do(verb, **arguments))["status"] == "pending"
        mail = []
        self.model.play(lambda got: mail.append(got.messages[-1]["content"]) or sleep())
        decide(self, "allowed-once")
        return self.finish(mail)

    def refused(self, verb, /, **arguments):
        result = self.do(verb, **arguments)
        assert result.startswith('{"error"'), result
        return json.loads(result)["error"]

    def resume(self):
        self.model.play(sleep())
        self.hand("handResume")
        self.wait_until_idle()

    def audit(self):
        return [(each["action"], each["summary"], each["outcome"]) for each in self.hand("handAudit")["entries"]][::-1]

    @asynccontextmanager
    async def viewer(self, view):
        address = f"{self.host.url}/api/botharness/hands/view?hand=browser&slug={self.slug}&view={view}"
        headers = {"Authorization": f"Bearer {self.host.token}"}
        async with aiohttp.ClientSession(headers=headers) as session, session.ws_connect(address) as socket:
            yield socket


def ref(page, name):
    found = re.search(rf'\[(\d+) \w+ "{re.escape(name)}"', page)
    assert found, page
    return int(found[1])
