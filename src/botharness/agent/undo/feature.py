from botharness.agent.undo import tools
from botharness.agent.undo.keeper import Keeper
from botharness.agent.undo.recorder import Recorder
from botharness.agent.undo.undoer import Undoer
from botharness.core.feature import Feature
from botharness.engine.sessions.role_names import ORCHESTRATOR

FEATURE = Feature(
    title="Undo", services=[Keeper, Recorder, Undoer, tools.WithoutChanges], tools={tools: [ORCHESTRATOR]}
)
