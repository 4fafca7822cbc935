"""Tells a Bot whom it is in Groups with, and how to behave there. A Bot in no Group is told nothing."""

from itertools import groupby

from botharness.core.records import to_json
from botharness.core.text import shorten
from botharness.core.transaction import Reader
from botharness.engine.sessions.hooks import Briefer, FamilyFilter
from botharness.engine.sessions.role_names import ORCHESTRATOR
from botharness.engine.sessions.store import Session

_MOST_GROUPS, _MOST_MEMBERS = 8, 12
_MANNERS = """\
In a Group, answer a group-mention that asks something of you. Stay out of group-ordinary talk unless it is meant for \
you or you have something new to add, and never send a mere thanks or agreement. To get a colleague to act, put its \
id in channel_send's mention_bot_ids; to alert the Human, use mention_human_ids=["human"]. Keep what the Human told \
you in private out of Groups.
Your Groups, each with the Human in it (channel_list has them all):"""
_OTHERS = f"""
    SELECT c.id, c.name, b.slug, b.display_name
    FROM (
        SELECT channel_id FROM channel_members WHERE bot_slug = ?1 AND channel_id GLOB 'group-*' LIMIT {_MOST_GROUPS}
    ) mine
    CROSS JOIN channels c ON c.id = mine.channel_id
    LEFT JOIN bots b ON b.slug IN (
        SELECT bot_slug FROM channel_members WHERE channel_id = c.id AND bot_slug != ?1 LIMIT {_MOST_MEMBERS + 1}
    )"""


class GroupsBriefer(Briefer, FamilyFilter):
    declares = ("channel_send",)

    def useless(self, db: Reader, session: Session) -> tuple[str, ...]:
        """Files that are sent to the Bot itself come with their paths, and need no tool of their own."""
        in_group = "SELECT 1 FROM channel_members WHERE bot_slug = ? AND channel_id GLOB 'group-*' LIMIT 1"
        if db.value(in_group, (session.owner,)):
            return ()
        has_colleague = db.value("SELECT 1 FROM bots WHERE slug != ? LIMIT 1", (session.owner,))
        return ("attachments", "attention") if has_colleague else ("attachments", "attention", "colleagues", "groups")

    def briefing(self, db: Reader, session: Session) -> str | None:
        if session.role != ORCHESTRATOR or not (rows := db.rows(_OTHERS, (session.owner,))):
            return None
        lines = [_MANNERS]
        for (channel_id, name), members in groupby(rows, key=lambda row: row[:2]):
            # Quoted, as another Bot may have chosen a name, and a briefing speaks with the Host's voice.
            others = [f"{to_json(shorten(called, 40))} {slug}" for *_, slug, called in members if slug]
            listed = ", ".join(others[:_MOST_MEMBERS]) + ", and more" * (len(others) > _MOST_MEMBERS)
            lines.append(f"- {to_json(name)} {channel_id}: {listed or 'no other Bot'}")
        return "\n".join(lines)
