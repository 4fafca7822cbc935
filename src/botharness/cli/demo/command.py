"""A look at the product that needs no model."""

import signal
import time

import click

from botharness.cli.serve import open_in_browser

#: Long enough for a browser to open, so that the person sees the job from its start.
_CURTAIN_SECONDS = 3


@click.command()
@click.option("--port", "demo_port", type=click.IntRange(0, 65535), default=0, metavar="N", help="Default: any.")
@click.option("--no-browser", is_flag=True, help="Print the login link without opening it.")
def demo(demo_port: int, no_browser: bool) -> None:
    """Watch a small team do a job, with a scripted model.

    It needs no key and no network. It runs in a temporary Profile, which is deleted when it stops.
    """
    from botharness.cli.demo.stage import running_demo

    for ending in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(ending, signal.default_int_handler)
    with running_demo(port=demo_port) as running:
        try:
            click.echo("The demo is running. Its model is scripted; everything else is real. Ctrl-C stops it.")
            click.echo(f"Sign in with this link, which works once: {(link := running.link())}")
            if not no_browser and open_in_browser(link, wait=False):
                time.sleep(_CURTAIN_SECONDS)
            running.begin()
            while True:
                signal.pause()
        except KeyboardInterrupt:
            click.echo("\nClearing the demo away. Run `botharness` to make a Bot of your own.")
