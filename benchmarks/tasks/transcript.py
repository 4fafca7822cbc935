"""A task's requests and responses as text to read. Each request shows only what the one before did not have."""

import json
from itertools import takewhile


def render(task, calls, outcome, faults):
    parts = [f"# {task.id}: {'not done' if faults else 'done'}", *(f"Wanted: {fault}" for fault in faults)]
    parts += [f"> {message}" for message in task.messages]
    tools, messages = None, []
    for number, call in enumerate(calls, 1):
        cost = f"{call.prompt_tokens:,} tokens in ({call.cached_tokens:,} cached), {call.output_tokens:,} out"
        parts.append(f"## Call {number}: {cost}, {call.seconds:.1f} s")
        if tools != (tools := call.request.get("tools", [])):
            parts.append(f"[tools] {', '.join(tool['function']['name'] for tool in tools) or 'none'}")
        before, messages = messages, list(map(_message, call.request["messages"]))
        known = len(list(takewhile(lambda pair: pair[0] == pair[1], zip(before, messages, strict=False))))
        answer = _said("assistant", call.text, call.tool_calls)
        parts += [*messages[known:], f"[error] {call.error}" if call.error else answer]
        messages = [*messages, answer]
    changed = sorted(path for path in task.files | outcome.files if task.files.get(path) != outcome.files.get(path))
    parts += ["## Outcome", f"[answer] {outcome.answer}", *[f"[memory] {outcome.memory}"] * bool(outcome.memory)]
    parts += [f"[reminder] {reminder}" for reminder in outcome.reminders]
    parts += [f"[file {path}] {outcome.files.get(path, '(deleted)')}" for path in changed]
    return "\n\n".join(parts) + "\n"


def _message(message):
    content = message.get("content") or ""
    if not isinstance(content, str):
        content = "\n".join(part.get("text") or json.dumps(part)[:200] for part in content)
    return _said(message["role"], content, [call["function"] for call in message.get("tool_calls") or ()])


def _said(role, text, functions):
    calls = (f"{function['name']}({function['arguments']})" for function in functions)
    return f"[{role}] " + "\n".join(filter(None, (text.strip(), *calls)))
