"""The baseline: two lines of prompt, seven flat tools, and plain text as the answer. A line of JSON in, one out."""

import inspect
import json
import subprocess
import sys
from datetime import datetime, timedelta
from pathlib import Path
from urllib.request import Request, urlopen


def read_file(path: str):
    """Read a file, or list the files in a folder."""
    return (
        "\n".join(sorted(each.name for each in file.iterdir())) if (file := Path(path)).is_dir() else file.read_text()
    )


def write_file(path: str, content: str):
    """Create or overwrite a file."""
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(content)


def edit_file(path: str, old_text: str, new_text: str):
    """Replace a piece of text in a file."""
    if old_text not in (text := Path(path).read_text()):
        raise ValueError("old_text is not in the file")
    Path(path).write_text(text.replace(old_text, new_text))


def search_files(text: str):
    """Find the files that contain some text."""
    return subprocess.run(["grep", "-rniF", "--", text, "."], capture_output=True, text=True).stdout or "No matches."


def run_command(command: str):
    """Run a shell command."""
    return subprocess.check_output(["sh", "-c", 'timeout 60 bash -c "$0" 2>&1 </dev/null; :', command], text=True)


def remember(fact: str):
    """Save a fact about the user for later."""
    with (Path.home() / "facts.txt").open("a") as facts:
        print(fact, file=facts)


def set_reminder(text: str, in_minutes: int = 0, at: str = "", cron: str = ""):
    """Set a reminder. Give one of: in_minutes, at (an ISO date and time), or cron (to repeat)."""
    if not (in_minutes or at or cron):
        raise ValueError("give in_minutes, at or cron")
    due = datetime.now() + timedelta(minutes=float(in_minutes)) if in_minutes else at and datetime.fromisoformat(at)
    with (Path.home() / "reminders.jsonl").open("a") as reminders:
        print(json.dumps({"text": text} | ({"cron": cron} if cron else {"at": due.isoformat()})), file=reminders)


TOOLS = {f.__name__: f for f in (read_file, write_file, edit_file, search_files, run_command, remember, set_reminder)}


def declare(tool):
    given = inspect.signature(tool).parameters.values()
    properties = {each.name: {"type": "integer" if each.annotation is int else "string"} for each in given}
    required = [each.name for each in given if each.default is each.empty]
    schema = {"type": "object", "properties": properties, "required": required}
    return {"type": "function", "function": {"name": tool.__name__, "description": tool.__doc__, "parameters": schema}}


def answer(url, messages):
    while True:
        body = json.dumps({"messages": messages, "tools": [declare(tool) for tool in TOOLS.values()]})
        with urlopen(Request(url, body.encode(), {"Content-Type": "application/json"})) as response:
            messages.append(message := json.load(response)["choices"][0]["message"])
        if not message.get("tool_calls"):
            return message["content"] or ""
        for call in message["tool_calls"]:
            try:
                result = TOOLS[call["function"]["name"]](**json.loads(call["function"]["arguments"])) or "Done."
            except Exception as error:
                result = f"Error: {error}"
            messages.append({"role": "tool", "tool_call_id": call["id"], "content": result[:8000]})


if __name__ == "__main__":
    prompt = (
        "You are a helpful assistant. Use the tools when a request needs them, then answer briefly.\n"
        f"The user's project folder is {Path.cwd()}. It is now {datetime.now():%A %Y-%m-%d %H:%M}."
    )
    history = [{"role": "system", "content": prompt}]
    for line in sys.stdin:
        history.append({"role": "user", "content": json.loads(line)})
        try:
            print(json.dumps(answer(sys.argv[1], history)), flush=True)
        except OSError:  # The model refused.
            print('""', flush=True)
