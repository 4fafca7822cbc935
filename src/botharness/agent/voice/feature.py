from botharness.agent.voice import tools
from botharness.agent.voice.speaker import Speaker
from botharness.agent.voice.transcriber import Transcriber
from botharness.core.feature import Feature
from botharness.engine.sessions.role_names import ORCHESTRATOR

FEATURE = Feature(title="Voice", services=[Transcriber, Speaker], tools={tools: [ORCHESTRATOR]})
