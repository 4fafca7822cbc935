"""A compaction drops the text of the skills that a Session was following. This says how to get it back."""

from botharness.core.text import one_line, shorten
from botharness.core.transaction import Reader
from botharness.engine.sessions.hooks import PinnedContext
from botharness.engine.sessions.store import Session

#: A skill is named through this many compactions, unless it is read again.
_COMPACTIONS = 3
_LINE = 300
_READS = """
    SELECT call.value ->> 'name' || ' ' || (call.value ->> 'arguments') AS read
    FROM session_events, json_each(event, '$.reply.calls') AS call
    WHERE session_id = :id AND kind = 'Response' AND seq > (
        SELECT min(seq) FROM (
            SELECT seq FROM session_events WHERE session_id = :id AND kind = 'Prompt' ORDER BY seq DESC LIMIT :prompts
        )
    ) AND (read LIKE 'read %SKILL.md%' OR read LIKE 'skill_read %')
    GROUP BY read ORDER BY max(seq) DESC LIMIT :most"""


class SkillsInUse(PinnedContext):
    def pinned(self, db: Reader, session: Session, characters: int) -> str | None:
        reads = db.column(_READS, {"id": session.id, "prompts": _COMPACTIONS, "most": min(10, characters // _LINE)})
        lines = [f"- {shorten(one_line(read), _LINE)}" for read in reads]
        return "\n".join(("You had read these skills. Read one again before you follow it:", *lines)) if lines else None
