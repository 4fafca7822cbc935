import asyncio

from botharness.bots.identity.store import Slug
from botharness.core.method import method
from botharness.data.sharing.records import Extra, SharePreview
from botharness.data.sharing.service import Sharing


@method
async def share_preview(sharing: Sharing, /, slug: Slug) -> SharePreview:
    """The files and schedules that a Bot's zip could hold, and the likely secrets in them."""
    return await asyncio.to_thread((await sharing.packer(slug)).preview)


@method
async def share_history_preview(sharing: Sharing, /, slug: Slug) -> Extra:
    """How many commits its history has, and the likely secrets in any version of any file."""
    return await asyncio.to_thread((await sharing.packer(slug)).preview_history)
