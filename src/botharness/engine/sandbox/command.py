"""What a model asks to run, and whether a person must agree first."""

from dataclasses import dataclass

from botharness.core.errors import InvalidInput
from botharness.core.secrets import MASK
from botharness.core.sentences import Sentence
from botharness.engine.files import env_files
from botharness.engine.files.addresses import Address
from botharness.engine.files.roots import Roots
from botharness.engine.sessions.waits import Approval

#: Linux passes at most 128 KiB in one argument.
_LONGEST_BYTES = 100_000


@dataclass(frozen=True, kw_only=True)
class Command:
    text: str
    timeout_seconds: float
    workdir: str = ""
    network: bool = False
    git_settings: bool = False
    unsandboxed: bool = False
    #: The secrets that it gets in the clear.
    reveal: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if not self.text.strip() or "\0" in self.text:
            raise InvalidInput("A command cannot be blank or hold a NUL character.")
        if len(self.text.encode()) > _LONGEST_BYTES:
            raise InvalidInput(f"The command is over {_LONGEST_BYTES:,} bytes. Write it to a file, and run that.")
        if MASK in self.text and env_files.written_by(self.text):
            raise env_files.mask_would_be_saved()

    def asks(self, roots: Roots, *, sandboxed: bool) -> str:
        """What it needs approval for, in words that follow "run this". Empty if nothing."""
        if roots.full_access:
            return ""
        reach = self._reach(sandboxed=sandboxed)
        if not self.reveal:
            return reach
        secrets = Sentence("with {names} in the clear", names=", ".join(sorted(self.reveal)))
        return Sentence("{one} and {other}", one=reach, other=secrets) if reach else secrets

    def _reach(self, *, sandboxed: bool) -> str:
        if not sandboxed:
            return Sentence("with no sandbox")
        network, git = Sentence("with the network"), Sentence("with permission to change Git hooks and settings")
        if self.network and self.git_settings:
            return Sentence("{one} and {other}", one=network, other=git)
        return network if self.network else git if self.git_settings else ""

    def approval(self, roots: Roots, cwd: str, *, sandboxed: bool) -> Approval | None:
        if not (how := self.asks(roots, sandboxed=sandboxed)):
            return None
        site = roots.route(self.workdir).site
        scope = roots.scope.on(site)
        return Approval(
            action=Sentence("run this {how}, in {site}", how=how, site=Address(site, cwd)),
            detail=self.text,
            format="command",
            scope=f"shell {how}: {scope.key}",
            scope_label=Sentence("commands {how} for {label}", how=how, label=scope.label),
        )
