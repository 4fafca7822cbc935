import pytest

from botharness.core.errors import Refusal


def test_a_name_must_draw_something(chat, host):
    for name in ("\u200b", "\u3164", " \u2800\ufe0f", "\u0301\u202e", "\x1b\0"):
        with pytest.raises(Refusal, match="Give the Bot a name"):
            host.call("create", displayName=name)
        with pytest.raises(Refusal, match="Give the Bot a name"):
            host.call("update", slug=chat.slug, patch={"displayName": name})
        with pytest.raises(Refusal, match="Give the Group a name"):
            host.call("channelCreate", name=name, members=[chat.slug])
    bot = host.call("create", displayName="👩\u200d🔬\x1b小\n明", roles=["\u200b", "Chemist"])["bot"]
    assert (bot["displayName"], bot["roles"]) == ("👩\u200d🔬 小 明", ["Chemist"])
