from botharness.chat.messaging import erasing, file_tools, origins, schema, transcripts
from botharness.chat.messaging.admitting import Digests
from botharness.chat.messaging.briefing import HumanBriefer
from botharness.chat.messaging.loans import Loans
from botharness.core.feature import Feature
from botharness.core.owner import BY_SLUG, Owner
from botharness.engine.sessions.role_names import ORCHESTRATOR

FEATURE = Feature(
    title="Channels",
    migrations=schema.MIGRATIONS,
    services=[Loans, HumanBriefer, Digests],
    tools={file_tools: [ORCHESTRATOR]},
    owner=Owner(
        delete_bot=erasing.delete_unsent_files,
        delete_channel=origins.move_to_dm,
        erase_messages=transcripts.forget,
        large_tables={"admissions": BY_SLUG, "human_mentions": BY_SLUG},
    ),
)
