from botharness.testing import sleep, wait_for


def items(host, view="actions", **filters):
    """Every page, read two items at a time."""
    listed, page = [], {"nextCursor": None}
    while "nextCursor" in page:
        page = host.call("humanAttention", view=view, cursor=page["nextCursor"], limit=2, **filters)
        listed += page["items"]
    return listed


def kinds(host, view="actions", **filters):
    return [item["kind"] for item in items(host, view, **filters)]


def does(chat, model, answer):
    """Has the Bot make these calls and nothing else, a second after whatever came before."""
    chat.host.clock.advance(1)
    cue = f"cue-{len(model.requests)}."
    model.script = lambda request: answer if cue in request.input else sleep()
    chat.say(cue)
    wait_for(lambda: not chat.host.call("activitySnapshot")["bots"])


def group_of(*chats):
    return chats[0].host.call("channelCreate", name="Team", members=[chat.slug for chat in chats])["channel"]["id"]
