"""The `botharness` command. Each subcommand imports what it needs when it runs, so that the small ones stay quick."""

from collections import ChainMap, UserDict
from importlib import import_module
from pathlib import Path
from typing import Any

import click

from botharness import __version__
from botharness.cli.options import home_option, listen_options
from botharness.cli.output import visible
from botharness.cli.serve import open_web_app
from botharness.core.errors import Refusal
from botharness.core.profile import Profile

#: In the order in which a newcomer needs them, each with the module that declares it.
_SECTIONS = {
    "Start and talk": {
        "chat": "chat",
        "send": "send",
        "sign-in": "sign_in",
        "demo": "demo.command",
        "import": "importing",
        "doctor": "doctor.command",
    },
    "Manage Bots": {
        "bot": "bots",
        "grant": "grants",
        "chat-app": "chat_apps",
        "change": "changes",
        "site": "network",
        "secret": "network",
        "schedule": "schedules",
        "approval": "approvals",
        "assignment": "assignments",
        "share": "share",
    },
    "Run a Host": {
        "serve": "serve",
        "service": "service",
        "status": "status",
        "logs": "logs",
        "diagnostics": "logs",
        "token": "token",
        "backup": "backup",
    },
    "Extend": {
        "call": "call",
        "plugin": "plugins",
        "worker": "worker",
        "catalog": "catalog",
        "completion": "completion",
    },
}
#: What people type who know other programs.
_INSTEAD = {
    word: advice
    for words, advice in {
        "start run gateway open web login": "`botharness` alone starts the Host, and opens the web app signed in.",
        "init setup onboard config model": "Run `botharness` and choose a model, or set a key such as OPENAI_API_KEY.",
        "stop restart": "Ctrl-C stops a Host, and `botharness service uninstall` one that runs as a service.",
        "help": "Add --help to any command.",
        "version": "Run `botharness --version`.",
    }.items()
    for word in words.split()
}


class _ImportedOnUse(UserDict[str, Any]):
    """Holds each command's module name, and gives out the command."""

    def __getitem__(self, name: str) -> click.Command:
        declared = vars(import_module(f"{__name__}.{self.data[name]}")).values()
        return next(each for each in declared if isinstance(each, click.Command) and each.name == name)


class _Commands(click.Group):
    def invoke(self, context: click.Context) -> Any:
        try:
            return super().invoke(context)
        except Refusal as refusal:
            raise click.ClickException(visible(refusal.message)) from refusal

    def resolve_command(self, context: click.Context, words: list[str]) -> Any:
        if words[0] in _INSTEAD and not context.resilient_parsing:
            context.fail(f"No such command {words[0]!r}. {_INSTEAD[words[0]]}")
        return super().resolve_command(context, words)

    def format_commands(self, context: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, self.commands))
        for title, names in _SECTIONS.items():
            with formatter.section(title):
                # Wrapped, where click would cut a summary short.
                formatter.write_dl([(name.ljust(width), self.commands[name].get_short_help_str(200)) for name in names])


@click.group(
    cls=_Commands,
    invoke_without_command=True,
    commands=_ImportedOnUse(ChainMap(*reversed(_SECTIONS.values()))),
    context_settings={"help_option_names": ["-h", "--help"]},
)
@home_option
@listen_options
@click.option("--no-browser", is_flag=True, help="Print the login link without opening it.")
@click.version_option(__version__)
@click.pass_context
def main(context: click.Context, /, home: Path, no_browser: bool, **listening: Any) -> None:
    """With no command: start the Host, or find the running one, and open the web app, signed in.

    The Host is the process that runs your Bots. It keeps their data in one folder, the Profile.
    """
    if context.invoked_subcommand:
        # Options mean the same before the subcommand as after it.
        given = {"home": home, **listening}
        nested = getattr(main.commands[context.invoked_subcommand], "commands", ())
        context.default_map = {context.invoked_subcommand: given | dict.fromkeys(nested, given)}
    else:
        open_web_app(Profile(home), browser=not no_browser, **listening)
