from botharness.app.push.devices import Devices
from botharness.app.push.pusher import Pusher
from botharness.core.feature import Feature

FEATURE = Feature(title="Push notifications", services=[Devices, Pusher])
