"""`botharness site` and `botharness secret`."""

import sys

import click

from botharness.api import Api
from botharness.cli.output import print_result, print_table
from botharness.cli.remote import bot_argument, on_host


@click.group()
def site() -> None:
    """Choose the sites that a Bot reaches without asking."""


@site.command("list")
@bot_argument
@on_host
def list_sites(api: Api, slug: str, as_json: bool) -> None:
    """List the sites that BOT may reach, and those that its commands contacted."""
    sites = api.sites(slug=slug)["sites"]
    rows = ((each["site"], "yes" if each["allowed"] else "no", str(each["connections"])) for each in sites)
    print_table(sites, as_json, "SITE ALLOWED CONNECTIONS", rows)


@site.command()
@bot_argument
@click.argument("host")
@on_host
def allow(api: Api, slug: str, host: str, as_json: bool) -> None:
    """Let BOT reach HOST, or HOST:PORT."""
    print_result(api.siteAllow(slug=slug, site=host), as_json, "Allowed.")


@site.command()
@bot_argument
@click.argument("host")
@on_host
def revoke(api: Api, slug: str, host: str, as_json: bool) -> None:
    """Make BOT ask for HOST again."""
    print_result(api.siteRevoke(slug=slug, site=host), as_json, "Revoked.")


@click.group()
def secret() -> None:
    """Give a Bot a token that it can use and cannot read."""


@secret.command("list")
@bot_argument
@on_host
def list_secrets(api: Api, slug: str, as_json: bool) -> None:
    """List BOT's secrets, without their values."""
    secrets = api.secrets(slug=slug)["secrets"]
    rows = ((each["name"], "saved" if each["hasValue"] else "missing", " ".join(each["sites"])) for each in secrets)
    print_table(secrets, as_json, "NAME VALUE SITES", rows)


@secret.command("set")
@bot_argument
@click.argument("name")
@click.argument("sites", nargs=-1)
@on_host
def set_secret(api: Api, slug: str, name: str, sites: tuple[str, ...], as_json: bool) -> None:
    """Save the secret NAME for SITES. The value is asked for, or read from standard input."""
    value = click.prompt("Value", hide_input=True, err=True) if sys.stdin.isatty() else sys.stdin.read()
    print_result(api.secretSet(slug=slug, name=name, value=value, sites=list(sites)), as_json, "Saved.")


@secret.command()
@bot_argument
@click.argument("name")
@on_host
def delete(api: Api, slug: str, name: str, as_json: bool) -> None:
    """Delete one of BOT's secrets."""
    print_result(api.secretDelete(slug=slug, name=name), as_json, "Deleted.")
