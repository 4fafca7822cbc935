"""Answers to whatever the person types. Each does the real thing or says plainly that a script cannot."""

import re

from botharness.cli.demo.scenes import InboxItem, Scene, fenced, is_refusal, recall, remember, use
from botharness.cli.demo.story import ENGINEER, LEAD, WRITER, Story

_LONGEST_OUTPUT = 3000
_MINUTES = {"sec": 1 / 60, "min": 1, "hou": 60}

_PARTS = {
    LEAD: "I hand out the work, and tell you when it is done.",
    ENGINEER: "I fix things, in a sandbox and only in the folders that you grant me.",
    WRITER: "I write, and I remember how you like it.",
}
_CAN_DO = """\
- `run ls -a` runs a command in my sandbox
- `remember that I like tea`, then `what do you remember?`
- `remind me in 1 minute to stretch`
- `how is it going?`"""
_FOR_REAL = "For a Bot that can think, stop the demo and run `botharness`."
_IN_CHINESE = (
    "演示里的模型只是一段脚本，只听得懂下面几句英文。想和真正会思考的 Bot 对话，请退出演示并运行 `botharness`。"
)


def answer(story: Story, name: str, received: InboxItem) -> Scene:
    text = re.sub(
        rf"^(@(All Bots|{re.escape(name)}|{'|'.join(_PARTS)})[\s,:]*)*(please )?", "", received.body.strip(), flags=re.I
    )

    def said(pattern: str) -> re.Match[str] | None:
        return re.search(pattern, text, re.IGNORECASE | re.DOTALL)

    if found := said(r"^run\s+(.+)"):
        yield from _run(received, found[1].strip("`"))
    elif found := said(r"^remember\s+(?:that\s+)?(.+)"):
        yield from remember(" ".join(found[1].split()))
        yield received.answer("Noted. It is in `MEMORY.md`, which you can read and edit under **Memory**.")
    elif said(r"^remind me\b") and (found := said(r"\bin (\d{1,4}|an?|one) (sec|min|hou)\w*")):
        minutes = (int(found[1]) if found[1].isdecimal() else 1) * _MINUTES[found[2].lower()]
        yield from _remind(received, minutes, " ".join(text.replace(found[0], "").split()[2:]))
    elif said(r"\b(remember|know about me|your memory)\b"):
        lines = yield from recall()
        yield received.answer("\n".join(["My Memory says:\n", *lines]) if lines else "Nothing yet. Tell me something.")
    elif said(r"\b(start|try|do it) (again|over)\b"):
        if name == LEAD:
            yield from story.hand_out()
        yield received.answer(
            "Starting again, in the Group." if name == LEAD else f"Ask {LEAD}, who hands out the work."
        )
    elif said(r"\b(status|progress|going|done|finished|waiting|what next|what now)\b"):
        yield received.answer(story.progress)
    elif said(r"^(thanks|thank you|great|nice|cool|well done|good job)\b"):
        yield received.answer("A pleasure!")
    elif said(r"^(hi|hello|hey|help)\b|\b(who are you|what can you do)\b"):
        yield received.answer(f"Hello, I am {name}. {_PARTS.get(name, '')} Here I follow a script. Try:\n\n{_CAN_DO}")
    elif said("[\u4e00-\u9fff]"):
        yield received.answer(f"{_IN_CHINESE}\n\n{_CAN_DO}")
    else:
        yield received.answer(
            f"You have me there: in this demo I only follow a script. These work:\n\n{_CAN_DO}\n\n{_FOR_REAL}"
        )


def follow_up(received: InboxItem) -> Scene:
    """For what those answers set going."""
    if received.kind == "schedule":
        yield received.answer(f"⏰ {received.body}")
    elif received.kind == "decision" and "git commit" not in received.labels.get("about", ""):
        _, ran, output = received.body.partition("The result:\n")
        yield received.answer(fenced(output[:_LONGEST_OUTPUT]) if ran else "Understood. I will leave it.")


def _run(received: InboxItem, command: str) -> Scene:
    output = yield use("bash", command=command, timeout_seconds=20)
    # Where no sandbox works the person is asked first, and `follow_up` tells the result.
    if not output.startswith('{"status":"pending"'):
        yield received.answer(fenced(output[:_LONGEST_OUTPUT]))


def _remind(received: InboxItem, minutes: float, what: str) -> Scene:
    prompt = f"You asked me to remind you {what}".strip()
    made = yield use("bot_schedule_create", title="Reminder", prompt=prompt, once_in_minutes=minutes)
    yield received.answer(fenced(made) if is_refusal(made) else "I will. Until then I sleep; see **Schedules**.")
