from typing import Annotated

from msgspec import Meta

from botharness.bots.identity.directory import OneBot
from botharness.core.method import method
from botharness.data.importers.peers import Peer
from botharness.data.importers.service import Importer, ImportPreview

Folder = Annotated[str, Meta(max_length=4096)]


@method
async def import_preview(importer: Importer, /, peer: Peer, folder: Folder = "") -> ImportPreview:
    """What each agent in a peer's folder on the Host would bring, and all that is skipped. Default: its usual one."""
    return await importer.preview(peer, folder)


@method
async def import_agent(
    importer: Importer, /, peer: Peer, agent: str, folder: Folder = "", again: bool = False
) -> OneBot:
    """Makes a Bot of one agent, with its schedules paused. One imported before is a `duplicate`, unless `again`."""
    return OneBot(await importer.import_agent(peer, folder, agent, again=again))
