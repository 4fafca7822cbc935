"""`botharness chat-app`."""

import click

from botharness.api import Api, ChatIdentity, ChatPlatform
from botharness.cli.output import print_result, print_table, visible
from botharness.cli.remote import bot_argument, on_host
from botharness.core.errors import InvalidInput, NotFound

_platform_argument = click.argument("platform", type=str.lower)


@click.group("chat-app")
def chat_app() -> None:
    """Connect a Bot to Telegram, Discord, Slack, Lark or Feishu."""


@chat_app.command()
@bot_argument
@_platform_argument
@click.option("--set", "settings", multiple=True, metavar="FIELD=VALUE", help="A field that has a default: base_url.")
@on_host
def connect(api: Api, slug: str, platform: str, settings: tuple[str, ...], as_json: bool) -> None:
    """Show what to do on PLATFORM, ask for the credentials, and print a pairing code."""
    known = {each["id"]: each for each in api.imPlatforms(slug=slug)["platforms"]}
    if not (chosen := known.get(platform)):
        raise NotFound(f"There is no platform {platform}. Choose one of: {', '.join(known)}.")
    if missing := chosen["missing"]:
        raise InvalidInput(missing)
    credentials = {name: value for name, _, value in (each.partition("=") for each in settings)}
    _print_steps(chosen, "before-credentials")
    for field in chosen["fields"]:
        if field.get("default") is None and field["name"] not in credentials:
            credentials[field["name"]] = click.prompt(
                field["label"]["en"], hide_input=field.get("secret", False), err=True
            )
    identity_id = api.imBind(slug=slug, platform=platform, credentials=credentials)["identityId"]
    _print_steps(chosen, "after-connecting")
    _print_code(api, identity_id, as_json, guest=False)


@chat_app.command()
@bot_argument
@_platform_argument
@click.option("--guest", is_flag=True, help="For a colleague, and not for you.")
@on_host
def pair(api: Api, slug: str, platform: str, guest: bool, as_json: bool) -> None:
    """Print a new pairing code."""
    _print_code(api, _identity(api, slug, platform)["id"], as_json, guest=guest)


@chat_app.command("list")
@bot_argument
@on_host
def list_chats(api: Api, slug: str, as_json: bool) -> None:
    """List BOT's connections, and the chats that each has seen."""
    identities, rows = api.imOverview(slug=slug)["identities"], list[tuple[str, ...]]()
    for each in identities:
        rows.append((each["platform"], "", each["health"]["status"], each["account"]["name"]))
        rows += [(each["platform"], chat["chatId"], chat["access"], chat["name"]) for chat in each["chats"]]
        rows += [(each["platform"], chat["chatId"], "not-authorised", chat["name"]) for chat in each["seenChats"]]
    print_table(identities, as_json, "PLATFORM CHAT STATE NAME", rows)


#: The id of a Telegram group starts with a minus sign.
_TAKES_A_CHAT = {"ignore_unknown_options": True}


@chat_app.command(context_settings=_TAKES_A_CHAT)
@bot_argument
@_platform_argument
@click.argument("chat")
@click.option("--only-me", is_flag=True, help="Hear only you there. By default, others are heard as guests.")
@on_host
def authorise(api: Api, slug: str, platform: str, chat: str, only_me: bool, as_json: bool) -> None:
    """Let BOT listen and speak in a group CHAT, given by its id."""
    identity_id = _identity(api, slug, platform)["id"]
    made = api.imGrantCreate(identityId=identity_id, chatId=chat, access="owner" if only_me else "guests")
    print_result(made, as_json, f"{made['name']} is authorised, with the access {made['access']}.")


@chat_app.command(context_settings=_TAKES_A_CHAT)
@bot_argument
@_platform_argument
@click.argument("chat")
@on_host
def revoke(api: Api, slug: str, platform: str, chat: str, as_json: bool) -> None:
    """End a CHAT's authorisation, or a pairing."""
    if not (found := [each for each in _identity(api, slug, platform)["chats"] if each["chatId"] == chat]):
        raise NotFound(f"No chat {chat} is authorised. See `botharness chat-app list`.")
    print_result(api.imGrantRevoke(grantId=found[0]["id"]), as_json, "Revoked.")


@chat_app.command()
@bot_argument
@_platform_argument
@on_host
def disconnect(api: Api, slug: str, platform: str, as_json: bool) -> None:
    """End the connection and its authorisations, and delete its credentials."""
    print_result(api.imUnbind(identityId=_identity(api, slug, platform)["id"]), as_json, "Disconnected.")


def _identity(api: Api, slug: str, platform: str) -> ChatIdentity:
    found = [each for each in api.imOverview(slug=slug)["identities"] if platform in (each["platform"], each["id"])]
    if len(found) > 1:
        ids = ", ".join(f"{each['id']} ({each['account']['name']})" for each in found)
        raise InvalidInput(f"It has several accounts there. In place of the platform, give one of: {ids}.")
    if not found:
        raise NotFound(f"It is not connected to {platform}. Run `botharness chat-app connect`.")
    return found[0]


def _print_steps(platform: ChatPlatform, when: str) -> None:
    for step in platform["steps"]:
        if step.get("when", "before-credentials") == when:
            click.secho(step["title"]["en"], bold=True, err=True)
            lines = (step["body"]["en"].replace("**", ""), step.get("link"), step.get("paste"))
            click.echo(visible("\n".join(filter(None, lines))) + "\n", err=True)


def _print_code(api: Api, identity_id: str, as_json: bool, *, guest: bool) -> None:
    issued = api.imPairingCode(identityId=identity_id, access="guests" if guest else "owner")
    print_result(issued, as_json, f"Within 15 minutes, send the Bot this code in a direct message: {issued['code']}")
