from botharness.core.feature import Feature
from botharness.views.human_inbox.failures import FailedAssignments, FailedTurns
from botharness.views.human_inbox.schema import MIGRATIONS
from botharness.views.human_inbox.sources import Asks, Cards, JoinRequests, RestoredBots, SpentCaps
from botharness.views.human_inbox.waiting import Waiting

FEATURE = Feature(
    title="Human Inbox",
    migrations=MIGRATIONS,
    services=[Waiting, Cards, Asks, JoinRequests, FailedTurns, FailedAssignments, SpentCaps, RestoredBots],
)
