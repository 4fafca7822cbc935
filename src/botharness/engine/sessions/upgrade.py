"""Generation 2 has no `tool_call`. Each stored call that went through it becomes the call that it stood for."""

from typing import Any

import apsw
import msgspec

from botharness.core.records import to_json


def unwrap_logged_calls(connection: apsw.Connection) -> None:
    sql = """
        SELECT seq, event FROM session_events
        WHERE kind IN ('Response', 'Prompt') AND instr(event, '"name":"tool_call","arguments"')"""
    for seq, stored in connection.execute(sql).fetchall():
        event = msgspec.json.decode(str(stored))
        for reply in (event.get("reply", {}), *event.get("carried", ())):
            for call in reply.get("calls", ()):
                unwrap(call)
        connection.execute("UPDATE session_events SET event = ? WHERE seq = ?", (to_json(event), seq))


def unwrap(call: dict[str, Any]) -> dict[str, Any]:
    while call["name"] == "tool_call":
        outer = msgspec.json.decode(call["arguments"])
        name, arguments = outer.get("name"), outer.get("arguments") or {}
        if not (isinstance(name, str) and isinstance(arguments, dict)):
            break
        call |= {"name": name, "arguments": to_json(arguments)}
    return call
