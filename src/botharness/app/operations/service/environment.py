"""A service has no shell's variables. Those that the Host reads are kept in the Profile, and never in a unit."""

import json
import os
import re
import time
from collections.abc import Iterable, Mapping

from botharness.core.errors import InvalidInput, Refusal
from botharness.core.files import write_atomically
from botharness.core.profile import Profile

_READ = re.compile(
    r"BOTHARNESS_(?!HOME$)\w+|OTEL_\w+|HF_\w+|SSL_CERT_\w+|GITHUB_TOKEN|PATH|LANG|TZ|(?i:(https?|all|no)_proxy)"
    r"|AWS_(PROFILE|(DEFAULT_)?REGION)|GOOGLE_(APPLICATION_CREDENTIALS|CLOUD_PROJECT|CLOUD_LOCATION)"
)


def read_by_host(environment: Mapping[str, str]) -> dict[str, str]:
    from botharness.models.providers import PROVIDERS, add_from_plugins

    add_from_plugins()
    of_providers = {
        name
        for each in PROVIDERS.values()
        for name in (each.key_variable, each.other_key_variable, each.base_url_variable)
    }
    return {name: value for name, value in environment.items() if name in of_providers or _READ.fullmatch(name)}


def saved(profile: Profile) -> dict[str, str]:
    path = profile.service_environment
    try:
        variables = json.loads(path.read_text("utf-8-sig"))
        if not (isinstance(variables, dict) and all(isinstance(value, str) for value in variables.values())):
            raise ValueError("it must map names to strings")
    except FileNotFoundError:
        return {}
    except (OSError, ValueError) as error:
        raise Refusal("bad-profile", f"Cannot read {path}: {error}. Fix it, or delete it.") from error
    return variables


def adopt(profile: Profile) -> None:
    """Gives this process the service's variables."""
    os.environ.update(saved(profile))
    time.tzset()


def updated(profile: Profile, shell: Mapping[str, str], also: Iterable[str]) -> dict[str, str]:
    """What was saved stays, as this shell may lack a key that the last one had. An empty value removes one."""
    before = saved(profile)
    if missing := [name for name in also if name not in shell]:
        # Not quoted whole: it may have been typed as NAME=value.
        raise InvalidInput(f"--env takes the name of an exported variable. Export {missing[0].partition('=')[0]}.")
    now = before | read_by_host(shell) | {name: shell[name] for name in (*before, *also) if name in shell}
    return {name: value for name, value in sorted(now.items()) if value}


def save(profile: Profile, variables: Mapping[str, str]) -> None:
    write_atomically(profile.service_environment, json.dumps(variables, indent=2).encode())
