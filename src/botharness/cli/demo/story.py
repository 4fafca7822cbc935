"""The job: one Bot hands it out, one fixes the report, and one writes it up. Each figure comes from a tool."""

import re
from dataclasses import dataclass, field

from botharness.cli.demo import project
from botharness.cli.demo.scenes import InboxItem, Scene, fenced, is_refusal, remember, say, use

LEAD, ENGINEER, WRITER = "Mira", "Forge", "Quill"

REQUEST = (
    "the café's weekly report shows more than the till took. Can you find out why, and get me the right numbers "
    "for the staff note?"
)

_BRIEF = (
    "Fix the weekly report, which shows more than the till took. Find the cause with test.sh, fix it, and keep "
    "it from coming back. Report the figures for sales.csv."
)
_HOOK = "# Run the tests before each commit, so that the bug cannot come back\ninstall test.sh .git/hooks/pre-commit"
_TONES = ["Warm and chatty", "Short and plain"]
_FIGURE = re.compile(r"^([\w ]+),(-?\d+\.\d\d)$", re.MULTILINE)


@dataclass
class Story:
    group_id: str
    grant_id: str
    slugs: dict[str, str]
    #: Where the job stands, for whoever asks.
    progress: str = "We are about to start."
    #: Each item's takings, the largest first, and then the total.
    _figures: list[tuple[str, str]] = field(default_factory=list)

    def scene_for(self, name: str, received: InboxItem) -> Scene | None:
        """What a Bot does about a message that is part of the job."""
        if received.is_from_human:
            return self.hand_out() if name == LEAD and REQUEST in received.body else None
        if received.kind == "group-mention" and (cue := self._cues().get(name)):
            return cue
        if name == ENGINEER and received.kind.startswith("assignment-") and "report" not in received.labels:
            return self._pass_on(received)
        if name == WRITER and received.kind == "decision" and "\nA: " in received.body:
            return self._write_note(received.body.partition("\nA: ")[2])
        return None

    def hand_out(self) -> Scene:
        self.progress = f"{ENGINEER} is looking for the cause."
        body = f"@{ENGINEER} could you find the cause in `report.sh` and fix it? Then {WRITER} will write the note."
        yield say(body, channel_id=self.group_id, mention_bot_ids=[self.slugs[ENGINEER]])

    def fix(self) -> Scene:
        """The Assignment's part."""
        before = dict(_FIGURE.findall((yield use("bash", command="sh report.sh sales.csv"))))
        tests = yield use("bash", command="sh test.sh")
        cause = "The tests already pass, so there was nothing to fix."
        if "FAIL" in tests:
            yield use("read", path="report.sh")
            yield use("edit", path="report.sh", old=project.BUG, new=project.FIX)
            tests = yield use("bash", command="sh test.sh")
            cause = "Found it: refunds were **added** to the takings instead of taken off. All tests pass now."
        if "FAIL" in tests or not tests.startswith("ok"):
            yield use(
                "report_to_orchestrator", state="failed", summary=f"I could not get the tests to pass.\n{fenced(tests)}"
            )
            return
        self.progress = (
            f"The report is fixed. {ENGINEER} is asking you, in the **Inbox**, whether it may add a Git hook."
        )
        hook = yield use("bash", command=_HOOK, git_settings=True)
        guard = "I left the Git hook out." if is_refusal(hook) else "A Git hook now runs them before each commit."
        after = _FIGURE.findall((yield use("bash", command="sh report.sh sales.csv")))
        rows = [f"| {item} | {before.get(item, '')} | {now} |" for item, now in (*after[1:], *after[:1])]
        table = "\n".join(["| Item | Reported | Really |", "|---|--:|--:|", *rows])
        yield use("report_to_orchestrator", state="completed", summary=f"{cause} {guard}\n\n{table}")

    def _cues(self) -> dict[str, Scene]:
        return {ENGINEER: self._delegate(), WRITER: self._ask_tone(), LEAD: self._wrap_up()}

    def _delegate(self) -> Scene:
        started = yield use("create_assignment", purpose=_BRIEF, grant_id=self.grant_id)
        if is_refusal(started):
            yield say(f"I cannot start on it.\n{fenced(started)}", channel_id=self.group_id)
        else:
            body = "On it. An Assignment is running the tests in the sandbox, so I am still free to talk."
            yield say(body, channel_id=self.group_id)

    def _pass_on(self, report: InboxItem) -> Scene:
        if report.labels.get("state") != "completed":
            self.progress = "The work stopped early. Say **start again** for another try."
            yield say(f"{report.body}\n\n{self.progress}", channel_id=self.group_id)
            return
        self._figures = re.findall(r"^\| ([\w ]+) \| [\d.]* \| ([\d.]+) \|$", report.body, re.MULTILINE)
        body = f"{report.body}\n\n@{WRITER} the figures are yours."
        yield say(body, channel_id=self.group_id, mention_bot_ids=[self.slugs[WRITER]])

    def _ask_tone(self) -> Scene:
        self.progress = f"The figures are right. {WRITER} is asking you, in the **Inbox**, how the note should sound."
        yield use("ask_user_question", questions=[{"question": "How should the staff note sound?", "options": _TONES}])

    def _write_note(self, tone: str) -> Scene:
        yield from remember(f"Staff notes should sound like this: {' '.join(tone.split())}")
        (best, takings), (_, total) = self._figures[0], self._figures[-1]
        note = (
            f"This week's takings: **{total}**. Best seller: {best}, {takings}. Refunds used to be counted as sales."
            if _TONES[1] in tone
            else f"What a week, everyone! We took **{total}**, and the {best.lower()} led the way with {takings}. "
            "Our report used to count refunds as sales, so this time the number is really yours. Thank you! ☕"
        )
        aside = "" if tone in _TONES else " (A script knows only two tones, but a real model would use yours.)"
        body = f"@{LEAD} here is the note. I saved the choice of tone in my Memory, for next week.{aside}\n\n> {note}"
        yield say(body, channel_id=self.group_id, mention_bot_ids=[self.slugs[LEAD]])

    def _wrap_up(self) -> Scene:
        self.progress = "It is done: the report is fixed and the note is written."
        body = (
            "All done, @human. While we sleep, at no cost, have a look around:\n\n"
            f"- **Overview** shows the whole team at a glance.\n"
            f"- {ENGINEER}'s **Sessions** have every command and the diff.\n"
            f"- {WRITER}'s **Memory** is a Git repository, with your answer in it.\n"
            f"- Message any of us: `run ls -a`, `remember that I like tea` or `remind me in 1 minute to stretch`."
        )
        yield say(body, channel_id=self.group_id, mention_human_ids=["human"])
