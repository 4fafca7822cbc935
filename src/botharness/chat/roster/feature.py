from botharness.core.feature import Feature

FEATURE = Feature(title="Roster")
