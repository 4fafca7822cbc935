"""What the Human does in Slack, and what they bring back."""

import json
import re
from urllib.parse import quote

from botharness.chat.commands import PUBLIC_MENU
from botharness.im.platform import CredentialField, SetupStep, Words

SCOPES = (
    "app_mentions:read",
    "channels:history",
    "channels:read",
    "chat:write",
    "commands",
    "files:read",
    "files:write",
    "groups:history",
    "groups:read",
    "im:history",
    "mpim:history",
    "mpim:read",
    "reactions:write",
    "users:read",
)
_EVENTS = ("app_mention", "member_joined_channel", "message.channels", "message.groups", "message.im", "message.mpim")
#: By their names in Slack, which keeps `/status` for itself.
COMMANDS = {"/botstatus" if each.name == "status" else f"/{each.name}": each for each in PUBLIC_MENU}

FIELDS = (
    CredentialField(
        name="bot_token",
        label=Words(en="Bot User OAuth Token", zh="机器人令牌（Bot User OAuth Token）"),
        secret=True,
        pattern=r"xoxb-[A-Za-z0-9-]+",
        hint=Words(en="Starts with xoxb-. It is under Install App.", zh="以 xoxb- 开头，位于 Install App 页面。"),
    ),
    CredentialField(
        name="app_token",
        label=Words(en="App-Level Token", zh="应用令牌（App-Level Token）"),
        secret=True,
        pattern=r"xapp-[A-Za-z0-9-]+",
        hint=Words(
            en="Starts with xapp-. It is under Basic Information.", zh="以 xapp- 开头，位于 Basic Information 页面。"
        ),
    ),
    CredentialField(
        name="base_url",
        label=Words(en="API address", zh="API 地址"),
        pattern=r"https?://\S+",
        hint=Words(en="GovSlack has its own.", zh="仅 GovSlack 需要修改。"),
        default="https://slack.com/api/",
    ),
)


def manifest(bot_name: str) -> dict[str, object]:
    # Slack makes the bot user's handle from its display name, and refuses one that it cannot turn into ASCII.
    handle = re.sub(r"[^a-z0-9._-]+", "-", bot_name.lower()).strip("-")[:80] or "bot"
    return {
        "display_information": {"name": bot_name[:35], "description": "A PersonaBot that runs on BotHarness"},
        "features": {
            "bot_user": {"display_name": handle, "always_online": True},
            "app_home": {"messages_tab_enabled": True, "messages_tab_read_only_enabled": False},
            "slash_commands": [{"command": name, "description": each.description} for name, each in COMMANDS.items()],
        },
        "oauth_config": {"scopes": {"bot": SCOPES}},
        "settings": {
            "event_subscriptions": {"bot_events": _EVENTS},
            "interactivity": {"is_enabled": True},
            "socket_mode_enabled": True,
            "token_rotation_enabled": False,
        },
    }


def steps(bot_name: str) -> list[SetupStep]:
    app = manifest(bot_name)
    return [
        SetupStep(
            title=Words(en="Create the Slack app", zh="创建 Slack 应用"),
            body=Words(
                en="Open the link, pick your workspace and choose **Create**. The link fills in this manifest; "
                "you can also paste it under **From a manifest**.",
                zh="打开链接，选择工作区，然后点击 **Create**。链接已带上这份清单；"
                "也可以在 **From a manifest** 中粘贴。",
            ),
            link=f"https://api.slack.com/apps?new_app=1&manifest_json={quote(json.dumps(app), safe='')}",
            paste=json.dumps(app, indent=2, ensure_ascii=False),
        ),
        SetupStep(
            title=Words(en="Make an app-level token", zh="生成应用令牌"),
            body=Words(
                en="Under **Basic Information → App-Level Tokens**, choose **Generate Token and Scopes**, "
                "add the scope `connections:write`, and copy the token that starts with `xapp-`.",
                zh="在 **Basic Information → App-Level Tokens** 中点击 **Generate Token and Scopes**，"
                "添加 `connections:write` 权限，复制以 `xapp-` 开头的令牌。",
            ),
        ),
        SetupStep(
            title=Words(en="Install it", zh="安装应用"),
            body=Words(
                en="Under **Install App**, install it to your workspace, and copy the token that starts with `xoxb-`.",
                zh="在 **Install App** 中把应用安装到工作区，复制以 `xoxb-` 开头的令牌。",
            ),
        ),
    ]
