"""The few lines that the Host itself says in a chat. None of them tells a guest anything about the owner's affairs."""

from botharness.core.regex import lazy_regex
from botharness.core.transaction import Reader, Transaction
from botharness.im import grants, outbox
from botharness.im.events import Destination
from botharness.im.grants import ServiceGrant
from botharness.im.platform import Words

PAIRED = Words("Paired. You can talk to me here.", "配对成功，可以在这里和我对话了。")
ASKED_OWNER = Words(
    "I need my owner's go-ahead for that, and have asked. I will answer here.",
    "这需要我的负责人确认，我已经去问了，稍后在这里回复。",
)
FAILED = Words("I could not finish that. My owner has been told.", "这件事没能完成，已经通知我的负责人。")
NOT_TRANSCRIBED = Words("I could not transcribe that recording.", "这段录音没能转成文字。")
TOO_OFTEN = Words(
    "I cannot take more from you this hour. Ask me again later.", "这一小时里我不能再处理你的消息了，请稍后再问我。"
)

_CHINESE = lazy_regex("[\u4e00-\u9fff]")


def say(
    tx: Transaction, grant: ServiceGrant, route: Destination, words: Words | str, *, unless_just_said: bool = False
) -> None:
    """Says nothing where it may not: the Host's own business must not fail for want of a notice."""
    text = words if isinstance(words, str) else in_language_of(tx, grant, words)
    last = outbox.latest(tx, grant) if unless_just_said else None
    if not grants.obstacle(tx, grant) and not (last and (last.notice, last.route) == (text, route)):
        outbox.accept(tx, grant, "notice", route, notice=text)


def say_once_in_a_row(tx: Transaction, grant: ServiceGrant, route: Destination, words: Words) -> None:
    """Wherever in the chat it was last said."""
    if not ((last := outbox.latest(tx, grant)) and last.notice in (words.en, words.zh)):
        say(tx, grant, route, words)


def in_language_of(db: Reader, grant: ServiceGrant, words: Words) -> str:
    sql = """
        SELECT substr(e.body, 1, 200) FROM im_sources s JOIN source_events e ON e.seq = s.event_seq
        WHERE s.grant_id = ? ORDER BY s.seq DESC LIMIT 1"""
    latest = db.value(sql, (grant.id,))
    return words.zh if (_CHINESE.search(latest) if latest else grant.identity.platform == "feishu") else words.en
