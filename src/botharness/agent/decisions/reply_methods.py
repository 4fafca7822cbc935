from typing import Annotated

from msgspec import Meta

from botharness.agent.decisions import replies, store
from botharness.agent.decisions.store import Outcome
from botharness.bots.access.folders import RemoteFolders
from botharness.chat.messaging.records import ChannelId, EventId
from botharness.core.database import Database
from botharness.core.method import method
from botharness.core.profile import Profile


@method
async def decision_reply(
    db: Database,
    profile: Profile,
    remote: RemoteFolders,
    /,
    channel_id: ChannelId,
    message_id: EventId,
    reply: Annotated[str, Meta(max_length=20_000)],
) -> Outcome:
    """Answers any card in words. An approval takes `allow`, `always`, `always all` or `reject`. A Grant request takes
    `allow` or `read`, each with an optional folder, or `reject`. Questions take `answer` and a line for each.
    """
    await db.write(await replies.prepare(profile, remote, db.read(store.get, message_id, channel_id), reply))
    return db.read(store.get, message_id).outcome
