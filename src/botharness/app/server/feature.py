from botharness.app.server.stream import Streams
from botharness.app.server.transfers import Transfers
from botharness.core.feature import Feature

FEATURE = Feature(title="Host", services=[Streams, Transfers])
