import json
from urllib.parse import urlencode

from botharness.core.errors import Refusal


def request(host, verb, path, body=None, /, **query):
    return host.http(verb, f"/api/botharness/{path}?{urlencode(query)}", body, Authorization=f"Bearer {host.token}")


def upload(host, name, content, **query):
    answer = json.loads(request(host, "POST", "attachment/upload", content, name=name, **query).body)
    if not answer["ok"]:
        raise Refusal(**answer["error"])
    return answer["value"]["attachment"]


def address(chat, message, position=0):
    return {
        "channelId": chat.channel_id,
        "messageId": message["id"],
        "fileId": message["attachments"][position]["fileId"],
    }


def download(chat, message, position=0):
    return request(chat.host, "GET", "attachment", **address(chat, message, position))


def share(chat, name, content):
    """Sends one file, and returns the message once the Bot has dealt with it."""
    message = chat.say("", attachments=[upload(chat.host, name, content)])
    chat.wait_until_idle()
    return message


def stored(host):
    return sorted(path for path in (host.home / "attachments").rglob("*") if path.is_file())
