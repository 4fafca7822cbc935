"""`botharness sign-in`."""

import sys
import time
from pathlib import Path

import click

from botharness.cli.hosting import any_host
from botharness.cli.options import home_option
from botharness.cli.output import visible
from botharness.client import Client
from botharness.core.errors import Refusal
from botharness.core.profile import Profile

_PLANS = {"chatgpt": "openai-codex", "copilot": "github-copilot"}
_CLOUDS = ("bedrock", "azure", "vertex")


@click.command("sign-in")
@click.argument("plan", type=click.Choice([*_PLANS, *_CLOUDS]))
@click.option("--model", default="", help="The model to use, or for azure the deployment. Default: the usual one.")
@click.option("--client-id", default="", help="For copilot: that of your GitHub OAuth app, with device flow on.")
@click.option("--address", default="", help="For a cloud: the endpoint of your region or resource.")
@home_option
def sign_in(plan: str, model: str, client_id: str, address: str, home: Path) -> None:
    """Use your ChatGPT or Copilot plan, or a cloud account, as the default model. Needs no browser on this machine.

    A cloud's API key is asked for, or read from standard input. Without one, bedrock and vertex use this machine's
    own credentials.
    """
    provider = _PLANS.get(plan, plan)
    with any_host(Profile(home)) as client:
        choice = {"provider": provider, "model": model}
        settings = client.call("modelSettings")
        if plan in _CLOUDS:
            address = address or next(each.get("baseUrl", "") for each in settings["providers"] if each["id"] == plan)
            choice |= {"baseUrl": address, "apiKey": _read_key()}
            client.call("modelTest", **choice)
        else:
            _enter_code(client, provider, client_id)
        if settings["fromEnvironment"]:
            if choice.get("apiKey"):
                client.call("modelKeySet", provider=provider, baseUrl=address, apiKey=choice["apiKey"])
            click.echo(f"Signed in. BOTHARNESS_MODEL sets the default model: set it to {provider}: to use this plan.")
        else:
            route = client.call("modelSet", **choice)["route"]
            click.echo(visible(f"Signed in. The default model is now {provider}:{route['model']}."))


def _read_key() -> str:
    if not sys.stdin.isatty():
        return sys.stdin.read().strip()
    key: str = click.prompt("API key, if you use one", default="", show_default=False, hide_input=True, err=True)
    return key


def _enter_code(client: Client, provider: str, client_id: str) -> None:
    status = begun = client.call("modelSignIn", provider=provider, clientId=client_id)["signIn"]
    click.echo(visible(f"Open {begun['url']} on any device, and enter the code {begun['code']}"))
    while status["waiting"]:
        time.sleep(0.5)
        status = client.call("modelSignInStatus").get("signIn", {})
        if status.get("code") != begun["code"]:
            raise Refusal("sign-in-failed", "Another sign-in was begun in its place.")
    if status.get("problem"):
        raise Refusal("sign-in-failed", status["problem"])
