from botharness.core.feature import Feature
from botharness.engine.sessions.role_names import ORCHESTRATOR
from botharness.im import schema, tools
from botharness.im.closing import Closing
from botharness.im.connections import Connections
from botharness.im.guests import GuestGuard
from botharness.im.offers import BridgeOffer
from botharness.im.owner import OWNER
from botharness.im.repairs import ChatRepairs
from botharness.im.rooms import GuestRooms

FEATURE = Feature(
    title="Chat apps",
    migrations=schema.MIGRATIONS,
    services=[GuestGuard, GuestRooms, BridgeOffer, Closing, ChatRepairs, Connections],
    tools={tools: [ORCHESTRATOR]},
    owner=OWNER,
)
