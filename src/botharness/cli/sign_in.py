"""`botharness sign-in`."""

import time
from pathlib import Path

import click

from botharness.cli.hosting import any_host
from botharness.cli.options import home_option
from botharness.cli.output import visible
from botharness.core.errors import Refusal
from botharness.core.profile import Profile

_PROVIDERS = {"chatgpt": "openai-codex", "copilot": "github-copilot"}


@click.command("sign-in")
@click.argument("plan", type=click.Choice(list(_PROVIDERS)))
@click.option("--model", default="", help="The model to use. Default: the plan's usual one.")
@click.option("--client-id", default="", help="For copilot: that of your GitHub OAuth app, with device flow on.")
@home_option
def sign_in(plan: str, model: str, client_id: str, home: Path) -> None:
    """Use your ChatGPT or Copilot plan as the default model. Needs no browser on this machine."""
    provider = _PROVIDERS[plan]
    with any_host(Profile(home)) as client:
        status = begun = client.call("modelSignIn", provider=provider, clientId=client_id)["signIn"]
        click.echo(visible(f"Open {begun['url']} on any device, and enter the code {begun['code']}"))
        while status["waiting"]:
            time.sleep(0.5)
            status = client.call("modelSignInStatus").get("signIn", {})
            if status.get("code") != begun["code"]:
                raise Refusal("sign-in-failed", "Another sign-in was begun in its place.")
        if status.get("problem"):
            raise Refusal("sign-in-failed", status["problem"])
        if client.call("modelSettings")["fromEnvironment"]:
            click.echo(f"Signed in. BOTHARNESS_MODEL sets the default model: set it to {provider}: to use this plan.")
        else:
            route = client.call("modelSet", provider=provider, model=model)["route"]
            click.echo(visible(f"Signed in. The default model is now {provider}:{route['model']}."))
