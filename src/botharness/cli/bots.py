"""`botharness bot`."""

import click

from botharness.api import Api, Bot
from botharness.cli.output import local_time, print_fields, print_result, print_table
from botharness.cli.remote import bot_argument, on_host


@click.group()
def bot() -> None:
    """List, create, pause and archive Bots. BOT is a name or a slug.

    Editing and deleting one are in the web app.
    """


@bot.command("list")
@on_host
def list_bots(api: Api, as_json: bool) -> None:
    """List the Bots, oldest first."""
    bots = api.list()["bots"]
    print_table(bots, as_json, "SLUG STATE NAME", ((each["slug"], _state(each), each["displayName"]) for each in bots))


@bot.command()
@bot_argument
@on_host
def show(api: Api, slug: str, as_json: bool) -> None:
    """Describe BOT."""
    found = api.get(slug=slug)["bot"]
    fields = {
        "Name": found["displayName"],
        "Slug": slug,
        "State": _state(found),
        "Roles": ", ".join(found["roles"]),
        "Description": found["description"],
        "Memory": found["memoryDir"],
        "Created": local_time(found["createdAt"]),
    }
    print_fields(found, as_json, fields)


@bot.command()
@click.argument("name")
@click.option("--persona", default="", help="The text of its SOUL.md.")
@click.option("--role", "roles", multiple=True, help="A label, such as Research. May be given again.")
@click.option("--description", default="", help="What it is for, as you and other Bots see it.")
@on_host
def create(api: Api, name: str, persona: str, roles: tuple[str, ...], description: str, as_json: bool) -> None:
    """Create a Bot called NAME, and print its slug."""
    made = api.create(displayName=name, persona=persona, roles=list(roles), description=description)["bot"]
    print_result(made, as_json, made["slug"])


@bot.command()
@bot_argument
@on_host
def pause(api: Api, slug: str, as_json: bool) -> None:
    """Stop BOT from waking. Its messages are kept."""
    _print_standing(api.pause(slug=slug)["bot"], as_json)


@bot.command()
@bot_argument
@on_host
def resume(api: Api, slug: str, as_json: bool) -> None:
    """Let a paused BOT carry on."""
    _print_standing(api.resume(slug=slug)["bot"], as_json)


@bot.command()
@bot_argument
@on_host
def archive(api: Api, slug: str, as_json: bool) -> None:
    """Close BOT to messages and stop all its work. Nothing is erased."""
    _print_standing(api.archive(slug=slug)["bot"], as_json)


@bot.command()
@bot_argument
@on_host
def activate(api: Api, slug: str, as_json: bool) -> None:
    """Open an archived or restored BOT to new messages."""
    _print_standing(api.activate(slug=slug)["bot"], as_json)


def _state(bot: Bot) -> str:
    return bot["aggregateState"] if bot["standing"] == "active" else bot["standing"]


def _print_standing(bot: Bot, as_json: bool) -> None:
    print_result(bot, as_json, f"{bot['displayName']} is {bot['standing']}.")
