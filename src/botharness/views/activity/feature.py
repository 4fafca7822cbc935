from botharness.core.feature import Feature
from botharness.views.activity.changes import SessionChanges
from botharness.views.activity.tracker import Tracker

FEATURE = Feature(title="Activity", services=[Tracker, SessionChanges])
