"""The Human's own words, carried through every compaction."""

import re

from botharness.agent.orchestrator import prompt
from botharness.bots.identity.store import Slug
from botharness.chat.messaging import admissions, inbox
from botharness.chat.messaging.inbox import Item
from botharness.chat.messaging.records import HUMAN
from botharness.core.records import to_json
from botharness.core.text import one_line, shorten_middle
from botharness.core.transaction import AMONG, Reader, Transaction
from botharness.engine.sessions.hooks import PinnedContext
from botharness.engine.sessions.role_names import ORCHESTRATOR
from botharness.engine.sessions.store import Session

#: Words with which people lay down a rule. A false alarm costs a line of the prompt; a miss is left to the summary.
_RULE = re.compile(
    r"\b(always|never|don['’]?t|do not|must|should|only|avoid|prefer|remember|rule|instead of|from now|"
    r"going forward|in (the )?future|every time|whenever|make sure|unless|call me)\b"
    r"|以后|今后|总是|永远|始终|一律|不要|不许|不准|不能|禁止|必须|务必|记住|每次|只能|别",
    re.IGNORECASE,
)
_SENTENCE = re.compile(r"[^\n.!?。！？]*(?:[.!?](?!\s|$)[^\n.!?。！？]*)*[.!?。！？]?")
#: A message up to this long is kept whole, as the sentences around a rule give its reason.
_SHORT = 400
_MOST_READ = 300
#: A long paste is full of false alarms, and the Human's own words are near its ends.
_SEARCHED_AT_EACH_END, _RULES_FROM_EACH_END = 20_000, 2
_REQUESTS = (*admissions.ADDRESSED, "schedule", "goal", "webhook")


def note_rules(tx: Transaction, slug: Slug, items: list[Item]) -> None:
    """Done as messages are read, so that a compaction never has to search years of them."""
    for item in items:
        if item.source_class == "human-dm" or (item.source_class == "group-mention" and item.author == HUMAN):
            for start, end in _rules_in(item.body):
                sql = "INSERT INTO standing_instructions (bot_slug, event_id, start, length) VALUES (?, ?, ?, ?)"
                tx.execute(sql, (slug, item.id, start, end - start))


def _rules_in(body: str) -> list[tuple[int, int]]:
    if len(body) <= _SHORT:
        return [(0, len(body))] if _RULE.search(body) else []
    tail_start = max(_SEARCHED_AT_EACH_END, len(body) - _SEARCHED_AT_EACH_END)
    sentences = (*_SENTENCE.finditer(body, 0, _SEARCHED_AT_EACH_END), *_SENTENCE.finditer(body, tail_start))
    spans = []
    for sentence in sentences:
        if word := _RULE.search(body, *sentence.span()):
            start = max(sentence.start(), word.start() - _SHORT // 2)
            spans.append((start, min(sentence.end(), start + _SHORT)))
    return sorted({*spans[:_RULES_FROM_EACH_END], *spans[-_RULES_FROM_EACH_END:]})


class HumanWords(PinnedContext):
    def pinned(self, db: Reader, session: Session, characters: int) -> str | None:
        if session.role != ORCHESTRATOR:
            return None
        slug = Slug(session.owner)
        # "On it" counts as an answer, so a request is kept until its Turn is over.
        in_hand = [each for each in inbox.observed(db, slug) if not each.answered or each.source_class in _REQUESTS]
        in_hand = [each for each in in_hand if each.source_class != "group-ordinary"][-20:]
        share = max(200, characters // 2 // max(len(in_hand), 1))
        lines = {each: _line(inbox.get(db, slug, each.id), share) for each in in_hand}
        sections = {
            "The Human said, oldest first:": _said(db, slug, characters),
            "What this Turn is about; you have sent a message since:": [lines[e] for e in in_hand if e.answered],
            "Still unanswered:": [lines[each] for each in in_hand if not each.answered],
        }
        return "\n\n".join("\n".join((title, *texts)) for title, texts in sections.items() if texts)


def _line(item: Item, room: int) -> str:
    """Another's words are kept on one line and under their name, so that they cannot pass for the Human's."""
    words = shorten_middle(item.body, room)
    if item.source_class == "human-dm" or item.source_class not in admissions.SPOKEN:
        return f"- {item.id}: {words}"
    return f"- {item.id} (from={prompt.sender_of(item.author)}, in {item.channel_id}): {to_json(words)}"


def _said(db: Reader, slug: Slug, room: int) -> list[str]:
    """Rules come first, from both ends: the oldest were laid down to last, and the newest override them."""
    rules = """
        SELECT e.seq, s.start, e.at, substr(e.body, s.start + 1, s.length)
        FROM standing_instructions s JOIN source_events e ON e.id = s.event_id
        WHERE s.bot_slug = ? ORDER BY s.seq {} LIMIT ?"""
    recent = f"""
        SELECT e.seq, 0, e.at, iif(length(e.body) <= {_SHORT}, e.body, '')
        FROM admissions a JOIN source_events e ON e.seq = a.event_seq
        WHERE a.state = 'handled' AND a.bot_slug = ? AND a.source_class = 'human-dm'
        ORDER BY a.event_seq DESC LIMIT ?"""
    newest, oldest = (db.rows(rules.format(order), (slug, _MOST_READ)) for order in ("DESC", "ASC"))
    candidates = [row for pair in zip(newest, oldest, strict=True) for row in pair]
    lines: dict[tuple[int, int], str] = {}
    for seq, start, at, words in candidates + db.rows(recent, (slug, _MOST_READ)):
        line = f"- {at[:10]}: {one_line(words)}"
        if words and (seq, start) not in lines and len(line) <= room:
            lines[seq, start] = line
            room -= len(line)
    return [lines[place] for place in sorted(lines)]


def forget_instructions(tx: Transaction, seqs: list[int]) -> None:
    sql = f"DELETE FROM standing_instructions WHERE event_id IN (SELECT id FROM source_events WHERE seq {AMONG})"
    tx.execute(sql, (to_json(seqs),))
