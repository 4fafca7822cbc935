from botharness.app.commands.service import HostCommands
from botharness.core.feature import Feature

FEATURE = Feature(title="Slash commands", services=[HostCommands])
