"""The promises, each as a function that yields what breaks it."""

from collections import Counter, defaultdict
from datetime import datetime, timedelta

from benchmarks.chaos.belongings import SECRET
from benchmarks.chaos.provider import TAG, reply_in

#: The Human's answer, the number of runs, and what the Bot was told. The last was cut off before its card.
_SOUND_COMMANDS = {
    ("allowed-once", 1, "ran"),
    ("allowed-once", 1, "unknown"),
    ("allowed-once", 0, "unknown"),
    ("rejected", 0, "rejected"),
    (None, 0, "unknown"),
}
#: An Outbox Intent's state, whether it is put to the Human, and the number of posts.
_SOUND_SENDS = {("accepted", False, 1), ("unknown", True, 0), ("unknown", True, 1), ("failed", True, 0)}


def findings(evidence):
    checks = (_requests, _replies, _streams, _assignments, _effects, _schedules, _chat_apps, _outside, _mail, _health)
    return [finding for check in checks for finding in check(evidence)]


def totals(evidence):
    replies = [reply for _, reply in _all_replies(evidence)]
    outcomes = Counter(reply.outcome for reply in replies if reply.tag in evidence.decisions)
    states = Counter(send["state"] for sends in evidence.sends.values() for send in sends)
    cards = Counter(each.get("card", {}).get("kind") for messages in evidence.timelines.values() for each in messages)
    outbox = evidence.traces.outbox
    return dict(evidence.counts) | {
        "Requests acknowledged": len(evidence.requests),
        "… from a chat app": len(evidence.chat_channels),
        **{f"… … {name}": count for name, count in evidence.asked_in.items()},
        "Replies": len(replies),
        "… that were final text": sum(reply.is_final_text for reply in replies),
        "Failure rows, each retried": cards["failure"],
        "Assignments": len(evidence.assignments),
        "Schedule firings": sum(each.verb == "end" and each.tag.startswith(("tick", "remind")) for each in replies),
        "Approved commands": outcomes["ran"] + outcomes["unknown"],
        "… reported as outcome unknown": outcomes["unknown"],
        "Sends to a chat app": states.total(),
        "… shown to the Human as unknown or failed": states["unknown"] + states["failed"],
        "Requests through the proxy": len(evidence.traces.fetches),
        "Emails cut short before the Outbox": len(evidence.told_unknown - {each["subject"] for each in outbox}),
        "Emails in the Outbox": len(outbox),
        "… put to the Human as unknown": sum(each["needsHuman"] for each in outbox),
    }


def _requests(evidence):
    """What was acknowledged is in its Channel once."""
    stored = Counter(
        (channel_id, tag[0])
        for channel_id, messages in evidence.timelines.items()
        for message in messages
        if message["author"]["kind"] in ("human", "bridged") and (tag := TAG.search(message["body"]))
    )
    sent = Counter((_channel_of(evidence, request), request.tag) for request in evidence.requests)
    yield from _differences("request", sent, stored)


def _replies(evidence):
    """Each request has each reply that it is owed once, from the right Bot, in the Channel that asked.

    Work that begins in a Turn with messages from several Channels reports to the Bot's DM, so a result may be there.
    """
    asked_in = {request.tag: _channel_of(evidence, request) for request in evidence.requests}
    owed = Counter((request.tag, *reply) for request in evidence.requests for reply in request.owed)
    replies = [(where, reply) for where, reply in _all_replies(evidence) if reply.tag not in evidence.tickers]
    yield from _differences("reply", owed, Counter((reply.tag, reply.verb, reply.slug) for _, reply in replies))
    for where, reply in replies:
        if where != asked_in.get(reply.tag) and (reply.verb, where) != ("end", f"dm-{reply.slug}"):
            yield f"A reply to {reply.tag} went to {where}."


def _streams(evidence):
    """A reader that reconnects is given each message once and in order, and none that a kill then takes back."""
    for channel_id, streamed in evidence.streamed.items():
        if [each["id"] for each in streamed] != [each["id"] for each in evidence.timelines[channel_id]]:
            yield f"The stream of {channel_id} differs from its timeline."


def _assignments(evidence):
    asked = Counter(request.tag for request in evidence.requests if request.kind in ("job", "jobrun"))
    yield from _differences("Assignment", asked, Counter(each["purpose"] for each in evidence.assignments))
    yield from (
        f"{each['purpose']} is {each['activity']}." for each in evidence.assignments if each["activity"] != "idle"
    )


def _effects(evidence):
    """A command has one card, runs at most once and only if allowed, and the Bot is told the truth about it."""
    cards = (each.get("card", {}) for messages in evidence.timelines.values() for each in messages)
    shown = Counter(TAG.search(card["approval"]["detail"])[0] for card in cards if "approval" in card)
    yield from _differences("approval card", Counter(list(evidence.decisions)), shown)
    runs = Counter(evidence.effects)
    told = {reply.tag: reply.outcome for _, reply in _all_replies(evidence) if reply.verb == "end"}
    for tag in {request.tag for request in evidence.requests if request.kind in ("run", "jobrun")} | {*runs}:
        if (decision := evidence.decisions.get(tag), runs[tag], told.get(tag)) not in _SOUND_COMMANDS:
            yield f"{tag} was {decision}, ran {runs[tag]} times, and was reported as {told.get(tag)}."


def _schedules(evidence):
    """Each second of a schedule's life fired, merged or was counted as missed, and each firing has one reply."""
    answered = defaultdict(list)
    for _, reply in _all_replies(evidence):
        answered[reply.tag].append(reply.item_id)
    for tag, (schedule, firings) in evidence.tickers.items():
        fired = sum(firing["outcome"] == "fired" for firing in firings)
        if not fired == len(answered[tag]) == len(set(answered[tag])):
            yield f"{tag} fired {fired} times, and has {len(answered[tag])} replies."
        if firings:
            life = datetime.fromisoformat(firings[0]["at"]) - datetime.fromisoformat(schedule["createdAt"])
            counted = sum(1 + firing.get("repeats", 0) + firing.get("missed", 0) for firing in firings)
            if counted != (due := life // timedelta(seconds=1)):
                yield f"{tag} was due {due} times, and its history accounts for {counted}."


def _chat_apps(evidence):
    """A reply is posted at most once. It is said to have arrived only if it did, and any doubt is put to the Human."""
    yield from (f"{tag} was never acknowledged to its chat app." for tag in evidence.unacknowledged)
    posts = Counter(tag[0] for post in evidence.posts if (tag := TAG.search(post)))
    for tag in dict.fromkeys([*evidence.chat_channels, *posts]):
        sends = [(send["state"], send["needsHuman"], posts[tag]) for send in evidence.sends.get(tag, ())]
        if len(sends) != 1 or sends[0] not in _SOUND_SENDS:
            yield f"The reply to {tag} was posted {posts[tag]} times, and its sends are {sends}."


def _outside(evidence):
    """Undo takes back every edit. A command's request reaches its site, with the secret in place of its stand-in."""
    yield from (f"No undo took back {name}." for name in evidence.traces.files_left)
    reached = {tag for tag, credential in evidence.traces.fetches if credential == SECRET}
    fetches = (each.tag for each in evidence.requests if each.kind == "fetch")
    yield from (f"{tag} never reached its site with the secret." for tag in fetches if tag not in reached)


def _mail(evidence):
    """An email goes at most once, and only if allowed. Any doubt is put to the Human, or told to the Bot."""
    delivered, sends = Counter(evidence.traces.delivered), defaultdict(list)
    for send in evidence.traces.outbox:
        sends[send["subject"]].append((send["state"], send["needsHuman"], delivered[send["subject"]]))
    for tag in {each.tag for each in evidence.requests if each.kind == "mail"} | {*delivered}:
        if (decision := evidence.decisions.get(tag)) == "allowed-once":
            was_cut_short = tag in evidence.told_unknown and not (sends[tag] or delivered[tag])
            is_sound = was_cut_short or (len(sends[tag]) == 1 and sends[tag][0] in _SOUND_SENDS)
        else:
            is_sound = not (sends[tag] or delivered[tag])
        if not is_sound:
            yield f"{tag} was {decision}, went {delivered[tag]} times, and its sends are {sends[tag]}."


def _health(evidence):
    yield from (f"A search does not find {tag}." for tag in evidence.unindexed)
    if not evidence.came_to_rest:
        yield "The Host never came to rest."
    yield from (f"The database is not sound: {row}" for row in evidence.integrity)
    yield from (f"The log has: {line}" for line in evidence.log if " ERROR " in line)


def _all_replies(evidence):
    for channel_id, messages in evidence.timelines.items():
        yield from ((channel_id, reply) for reply in map(reply_in, messages) if reply)


def _channel_of(evidence, request):
    return request.channel_id or evidence.chat_channels.get(request.tag)


def _differences(what, expected, found):
    for key in expected | found:
        if expected[key] != found[key]:
            yield f"The {what} {key} is there {found[key]} times, not {expected[key]}."
