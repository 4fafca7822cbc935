"""What a person gives the Host, and does in the developer console."""

import json
from collections.abc import Mapping
from functools import partial

from botharness.im.adapter import Adapter
from botharness.im.lark.brands import Brand
from botharness.im.platform import OLDER_THREADS, Capabilities, CredentialField, Platform, SetupStep, Words

SCOPES = (
    "application:app_slash_command:read",
    "application:app_slash_command:write",
    "im:chat.members:read",
    "im:chat:read",
    "im:message.group_at_msg:readonly",
    "im:message.group_msg",
    "im:message.p2p_msg:readonly",
    "im:message.reactions:write_only",
    "im:message:readonly",
    "im:message:send_as_bot",
    "im:message:update",
    "im:resource",
)
_EVENTS = "`im.message.receive_v1`, `im.message.recalled_v1`, `im.chat.member.bot.added_v1`"
#: A chat takes five messages a second, shared among all the bots in it.
_CAPABILITIES = Capabilities(
    threads=True,
    history=True,
    buttons=True,
    file_bytes=30_000_000,
    seconds_between_sends=0.5,
    burst=3,
    lost_offline=OLDER_THREADS,
)


def platform_of(brand: Brand) -> Platform:
    return Platform(
        id=brand.id,
        name=brand.name,
        extra="lark",
        sdk="lark_channel",
        fields=(
            CredentialField(
                "app_id",
                Words("App ID", "App ID"),
                pattern=r"cli_[0-9A-Za-z]+",
                hint=Words("It starts with cli_.", "以 cli_ 开头。"),
            ),
            CredentialField("app_secret", Words("App Secret", "App Secret"), secret=True),
            CredentialField("base_url", Words("API address", "API 地址"), default=f"https://open.{brand.domain}"),
        ),
        capabilities=_CAPABILITIES,
        steps=partial(_steps, brand),
        open=partial(_open, brand),
    )


def _open(brand: Brand, credentials: Mapping[str, str]) -> Adapter:
    from botharness.im.lark.adapter import LarkAdapter

    return LarkAdapter(brand, credentials)


def _steps(brand: Brand, bot_name: str) -> list[SetupStep]:
    console = f"https://open.{brand.domain}/app"
    return [
        SetupStep(
            Words(f"Create an app for {bot_name}", f"为 {bot_name} 创建应用"),
            Words(
                "In the developer console, create a **custom app**. Under **Add Features**, add **Bot**.",
                "在开发者后台创建**企业自建应用**，然后在**添加应用能力**中添加**机器人**。",
            ),
            link=console,
        ),
        SetupStep(
            Words("Give it its scopes", "开通权限"),
            Words(
                "Under **Permissions & Scopes**, choose **Batch import** and paste this.",
                "在**权限管理**中选择**批量导入**，粘贴以下内容。",
            ),
            paste=json.dumps({"scopes": {"tenant": SCOPES, "user": []}}, indent=2),
        ),
        SetupStep(
            Words("Publish it, and copy its keys", "发布应用并复制凭证"),
            Words(
                "Under **Version Management & Release**, create a version and publish it. An administrator may have "
                "to approve it. The App ID and App Secret are under **Credentials & Basic Info**.",
                "在**版本管理与发布**中创建版本并发布，可能需要管理员审批。"
                "App ID 和 App Secret 位于**凭证与基础信息**。",
            ),
        ),
        SetupStep(
            Words("Subscribe to events", "订阅事件"),
            Words(
                "The console saves this only while the Host is connected. Under **Events & Callbacks**, choose "
                f"**persistent connection** for both events and callbacks. Add the events {_EVENTS} and, if it is "
                "offered, `im.message.updated_v1`. Add the callback `card.action.trigger`. Then publish a new version.",
                "只有在 Host 已连接时才能保存。在**事件与回调**中，把事件和回调的订阅方式都设为**长连接**。"
                f"添加事件 {_EVENTS}；如果有 `im.message.updated_v1`，也请添加。"
                "再添加回调 `card.action.trigger`，然后发布新版本。",
            ),
            link=console,
            when="after-connecting",
        ),
    ]
