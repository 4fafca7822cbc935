"""What the Human does in Discord, and what they bring back."""

from botharness.im.platform import CredentialField, SetupStep, Words

#: View Channels, Send Messages, Attach Files, Read Message History, and Send Messages in Threads.
PERMISSIONS = sum(1 << bit for bit in (10, 11, 15, 16, 38))

FIELDS = (
    CredentialField(
        name="bot_token",
        label=Words(en="Bot token", zh="机器人令牌"),
        secret=True,
        pattern=r"[A-Za-z0-9_-]+\.[A-Za-z0-9_-]+\.[A-Za-z0-9_-]+",
        hint=Words(
            en="Three parts with dots between them. It is under Bot, and is not the Client Secret.",
            zh="由点号分隔的三段字符，位于 Bot 页面，不是 Client Secret。",
        ),
    ),
    CredentialField(
        name="base_url",
        label=Words(en="API address", zh="API 地址"),
        pattern=r"https?://\S+",
        hint=Words(en="Change it only for a relay of your own.", zh="仅在使用自己的中转服务时修改。"),
        default="https://discord.com/api/v10",
    ),
)


def steps(_bot_name: str) -> list[SetupStep]:
    return [
        SetupStep(
            title=Words(en="Create the Discord app", zh="创建 Discord 应用"),
            body=Words(
                en="Open the link, choose **New Application**, and give it a name.",
                zh="打开链接，点击 **New Application**，并填写名称。",
            ),
            link="https://discord.com/developers/applications",
        ),
        SetupStep(
            title=Words(en="Turn on the intent, and copy the token", zh="开启 Intent 并复制令牌"),
            body=Words(
                en="Under **Bot**, turn on **Message Content Intent** and save. It needs neither the Presence Intent "
                "nor the Server Members Intent. Then choose **Reset Token**, and copy the token.",
                zh="在 **Bot** 页面开启 **Message Content Intent** 并保存，不需要 Presence Intent 和 "
                "Server Members Intent。然后点击 **Reset Token**，复制令牌。",
            ),
        ),
        SetupStep(
            title=Words(en="Add it to a server", zh="把它加入服务器"),
            body=Words(
                en="Put the **Application ID**, from **General Information**, at the end of the address below, and "
                "open it. Do this for direct messages too: you can write to a bot once you share a server with it.",
                zh="把 **General Information** 中的 **Application ID** 接在下面地址的末尾，然后打开。"
                "只用私信也需要这一步：与机器人同在一个服务器，才能给它发私信。",
            ),
            paste=f"https://discord.com/oauth2/authorize?scope=bot&permissions={PERMISSIONS}&client_id=",
        ),
    ]
