"""What a contestant of the race needs besides, to take on a task."""

from abc import abstractmethod

import aiohttp

from benchmarks.race.contestant import Contestant
from benchmarks.tasks import sandbox

#: In place of a peer's own limits on a call, so that it loses no task to a slow machine.
CALL_SECONDS = 86_400
_MOST_BYTES = 2**16


class Entrant(Contestant):
    #: What it must be able to read in order to run.
    programs: tuple
    #: How often it stopped to ask the person for a decision, in this task.
    cards = 0

    @abstractmethod
    def memory_files(self):
        """The files that it would still know in a later conversation."""

    @abstractmethod
    async def reminders(self):
        """A `Reminder` for each schedule in its store that will fire."""

    def enter(self, box, model_name):
        self.sandbox, self.model_name, self.cards = box, model_name, 0
        self.move_in(box.home, sandbox.MODEL_URL, sandbox.CONTESTANT_PORT)

    def confine(self, command, environment):
        variables = {name: self.sandbox.inside(value) for name, value in environment.items()}
        variables |= {"PATH": "/usr/local/bin:/usr/bin:/bin", "TZ": "UTC", "USER": "user"}
        return self.sandbox.wrap(command, self.programs), variables

    def client(self, url):
        """With no time limit of its own, as the task has one."""
        connector = aiohttp.UnixConnector(str(self.sandbox.contestant_socket))
        return aiohttp.ClientSession(url, connector=connector, timeout=aiohttp.ClientTimeout(), read_bufsize=2**22)

    def working_files(self):
        return texts_under(self.sandbox.folder)

    def memory(self):
        return [line for text in texts(self.memory_files()).values() for line in text.splitlines()]


def files_under(folder):
    return [path for path in sorted(folder.rglob("*")) if ".git" not in path.relative_to(folder).parts]


def texts_under(folder):
    return {str(path.relative_to(folder)): text for path, text in texts(files_under(folder)).items()}


def texts(paths):
    """A model may have left a link, which must not be followed out here, or a huge file."""
    found = {}
    for path in paths:
        if path.is_file() and path.resolve() == path:
            with path.open(errors="replace", encoding="utf-8") as file:
                found[path] = file.read(_MOST_BYTES)
    return found
