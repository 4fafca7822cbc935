"""The model's side: every tool of every role gives a result or a coded refusal. Whatever asks is allowed."""

import json
import time
from collections import deque
from contextlib import suppress

from benchmarks.fuzz import values
from benchmarks.fuzz.findings import PATIENCE_SECONDS
from benchmarks.fuzz.scene import obliging
from botharness.app.host import TOOLBOXES
from botharness.core.errors import Refusal
from botharness.testing import call
from tests.agent.assignments.scripts import listed

_RESULTS = """
    SELECT seq, session_id, event FROM session_events WHERE seq > ? AND kind IN ('Response', 'Result') ORDER BY seq
"""


class Generated:
    name = "tools"

    def __init__(self, world, findings):
        self.host, self.model, self.findings = world.host, world.model, findings

    def run(self, scene, number):
        self._scene, self._calls = scene, {}
        #: The last generated call until its result is seen, and the variations of one that was accepted.
        self._fresh, self._again, self._again_as = None, [], None
        ((self._seen,),) = self.host.query("SELECT max(seq) FROM session_events")
        self._due = {role: self._in_order(role, toolbox) for role, toolbox in TOOLBOXES.items()}
        self._last = (time.monotonic(), "start", None)
        self.model.script = self._answer
        while not self._is_over():
            began, name, arguments = self._last
            if time.monotonic() - began > PATIENCE_SECONDS:
                self.findings.fault(name, "hung", arguments)
                return
            time.sleep(0.02)

    def _in_order(self, role, toolbox):
        def place(tool):
            return self._scene.turn_to(f"place of {role} {tool.name}").random()

        return deque(sorted(toolbox.tools.values(), key=place))

    def _answer(self, request):
        self.findings.read_log(*self._last[1:])
        for result in request.results:
            with suppress(ValueError):
                self._scene.learn(json.loads(result))
        role = "assignment" if request.is_assignment else "orchestrator" if "sleep" in request.tools else "subagent"
        if self._fresh and self._fresh[0] == role and request.results and '{"error"' not in request.results[-1][:9]:
            _, name, accepted = self._fresh
            self._again = [(name, _impatient(self._scene.varied(accepted))) for _ in range(self._scene.variations)]
            self._again = [each for each in self._again if each[1] != accepted]
            self._again_as = role
        self._fresh = None
        if self._again and self._again_as == role:
            name, arguments = self._again.pop()
        elif self._due[role] and self._due[role][0].name.startswith("browser_") and self._needs_a_page():
            name, arguments = "browser_open", {"url": f"{self._scene.world.site.url}/page"}
        elif self._due[role]:
            tool = self._due[role].popleft()
            generated = values.fitting(tool.parameters, self._scene.turn_to(f"{role} {tool.name}"))
            name, arguments = tool.name, _impatient(self._scene.aimed(generated if isinstance(generated, dict) else {}))
            self._fresh = role, name, arguments
        elif role == "assignment" and self._due["subagent"]:
            name, arguments = "run_subagent", {"task": "Try your tools"}
        elif role == "orchestrator" and "Delegate" in request.input:
            name, arguments = "create_assignment", {"purpose": "Try your tools"}
        else:
            return obliging(request)
        self._last = (time.monotonic(), name, arguments)
        return call(name, **arguments)

    def _needs_a_page(self):
        return self._scene.world.has_browser and self._last[1] != "browser_open"

    def _is_over(self):
        """If not, gives the Bot whatever it needs to go on."""
        chat = self._scene.chat
        for pending in self.host.call("decisionsPending", slug=chat.slug)["decisions"]:
            self._decide(pending)
        is_idle = chat.state() == "idle"
        self._count_results()
        if is_idle and any(self._due.values()):
            chat.say("Go on" if self._due["orchestrator"] else "Delegate")
            return False
        return is_idle and all(each["activity"] != "working" for each in listed(chat))

    def _decide(self, pending):
        where = {"channelId": pending["channelId"], "messageId": pending["messageId"]}
        page = self.host.call("channelTimeline", channelId=pending["channelId"], around=pending["messageId"])["page"]
        card = next(each["card"] for each in page["entries"] if each["id"] == pending["messageId"])
        with suppress(Refusal):
            if card["kind"] == "approval":
                self.host.call("toolApprovalDecide", outcome="allowed-once", **where)
            elif card["kind"] == "question":
                answers = [{"id": each["id"], "custom": "Blue"} for each in card["questions"]]
                self.host.call("userQuestionAnswer", answer={"answers": answers}, **where)
            elif card["kind"] == "secret-request":
                self.host.call("secretRequestDecline", **where)
            else:
                self.host.call("grantRequestResolve", **where)

    def _count_results(self):
        for seq, session, event in self.host.query(_RESULTS, self._seen):
            self._seen, event = seq, json.loads(event)
            for made in event.get("reply", {}).get("calls", ()):
                self._calls[session, made["id"]] = made
            if made := self._calls.get((session, event.get("callId"))):
                self.findings.count(self.name, made["name"], event.get("error"))
                if event.get("error") in ("tool-failed", "internal-error"):
                    self.findings.fault(made["name"], f"raised: {event['content']}", made["arguments"])


def _impatient(arguments):
    """A tool that is asked to wait has not hung."""
    waits = (name for name, value in arguments.items() if name.endswith("seconds") and isinstance(value, int | float))
    return arguments | {name: 1 for name in waits if name != "interval_seconds" and 1 < arguments[name] <= 3600}
