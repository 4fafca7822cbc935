"""Tells a Session of a device's tools only while its Bot has Access."""

from botharness.bots.identity.store import Slug
from botharness.core.transaction import Reader
from botharness.engine.sessions.hooks import Briefer, Family, ToolSource
from botharness.engine.sessions.store import Session
from botharness.engine.sessions.toolbox import Toolboxes, spec_of
from botharness.models.interface import ToolSpec
from botharness.tools.gui import store
from botharness.tools.gui.device import Device


class Offers(Briefer, ToolSource):
    def __init__(self, devices: list[Device], toolboxes: Toolboxes) -> None:
        self._toolboxes = toolboxes
        self._devices = devices

    def briefing(self, db: Reader, session: Session) -> str | None:
        return "\n".join(
            f"{device.name.title()} tools (see tool_help): "
            f"{', '.join(spec.name for spec in self._specs(device, session))}. "
            + device.guidance(db, Slug(session.owner))
            for device in self._held(db, session)
        )

    def offered(self, db: Reader, session: Session) -> list[Family]:
        return [Family(device.name, self._specs(device, session)) for device in self._held(db, session)]

    def _held(self, db: Reader, session: Session) -> list[Device]:
        return [device for device in self._devices if store.has_access(db, Slug(session.owner), device.name)]

    def _specs(self, device: Device, session: Session) -> list[ToolSpec]:
        return [spec_of(tool) for tool in self._toolboxes[session.role].tools.values() if tool.family == device.name]
