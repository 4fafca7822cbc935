"""Workers in `botharness doctor`. The Profile has all that is needed to ask them, whether or not a Host runs."""

from botharness import __version__
from botharness.cli.doctor.finding import Finding
from botharness.core.errors import Refusal
from botharness.core.profile import Profile
from botharness.core.secrets import Secrets
from botharness.tools.workers import fleet, store
from botharness.tools.workers.limits import Description
from botharness.tools.workers.server import Server


async def examine(profile: Profile, server: Server) -> Finding:
    secrets = Secrets(profile.secrets)
    try:
        roll = await fleet.call_roll(await fleet.connect(store.login_for(secrets, server)))
    except Refusal as refusal:
        return Finding("FAIL", secrets.redact(refusal.message), "Check the server in Settings, under Workers.")
    if not roll:
        advice = f"Run botharness worker --name NAME --root DIR --address {server.address} on each machine."
        return Finding("warn", f"{server.address} answers, but no worker is running.", advice)
    if problems := [f"{name} {problem}" for name, each in roll.items() if (problem := _problem_with(each))]:
        return Finding("warn", f"{'; '.join(problems)}.", "See what botharness worker prints on that machine.")
    return Finding("ok", f"{', '.join(roll)} answer{'s' * (len(roll) == 1)} through {server.address}.")


def _problem_with(worker: Description | None) -> str | None:
    if worker is None:
        return "does not answer"
    if worker.version != __version__:
        return f"runs BotHarness {worker.version}, not {__version__}"
    return "has no working sandbox" if worker.sandbox == "none" else None
