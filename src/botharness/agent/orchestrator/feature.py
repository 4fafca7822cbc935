from botharness.agent.orchestrator import schema, tools, unreviewed
from botharness.agent.orchestrator.answers import Answers
from botharness.agent.orchestrator.briefing import AboutHumanBriefer
from botharness.agent.orchestrator.drafts import Drafts
from botharness.agent.orchestrator.message_context import MessageContext
from botharness.agent.orchestrator.named_files import NamedFiles
from botharness.agent.orchestrator.outages import Outages
from botharness.agent.orchestrator.pinned import RequestsInHand
from botharness.agent.orchestrator.read_ahead import ReadAhead
from botharness.agent.orchestrator.review import Review
from botharness.agent.orchestrator.role import Orchestrator
from botharness.agent.orchestrator.skills_in_use import SkillsInUse
from botharness.agent.orchestrator.wakes import Wakes
from botharness.core.feature import Feature
from botharness.core.owner import Owner
from botharness.engine.sessions.role_names import ORCHESTRATOR

FEATURE = Feature(
    title="Turns",
    migrations=schema.MIGRATIONS,
    services=[
        Orchestrator,
        Answers,
        Drafts,
        Wakes,
        Outages,
        RequestsInHand,
        SkillsInUse,
        Review,
        AboutHumanBriefer,
        ReadAhead,
        MessageContext,
        NamedFiles,
    ],
    tools={tools: [ORCHESTRATOR]},
    owner=Owner(erase_messages=unreviewed.erase),
)
