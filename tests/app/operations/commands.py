import subprocess

from tests.hosts import COMMAND, bare_environment


def botharness(*words, **environment):
    return subprocess.run([*COMMAND, *words], env=bare_environment(**environment), capture_output=True, text=True)
