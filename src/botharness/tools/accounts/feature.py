from botharness.core.feature import Feature
from botharness.engine.sessions.role_names import EVERY_ROLE, ORCHESTRATOR
from botharness.tools.accounts import offers, schema
from botharness.tools.accounts.calendar import editing_tools
from botharness.tools.accounts.calendar import tools as calendar_tools
from botharness.tools.accounts.calendar.agenda import Calendars
from botharness.tools.accounts.logins import Logins
from botharness.tools.accounts.mail import outbox, sending_tools, watch_tools
from botharness.tools.accounts.mail import tools as mail_tools
from botharness.tools.accounts.mail.sender import Sender
from botharness.tools.accounts.mail.watcher import Watcher
from botharness.tools.accounts.owner import OWNER

FEATURE = Feature(
    title="Mail and calendar",
    migrations=schema.MIGRATIONS,
    services=[
        Logins,
        Watcher,
        Sender,
        outbox.UnsentMail,
        sending_tools.Composer,
        Calendars,
        editing_tools.EventEditor,
        offers.AccountTools,
        offers.MailBriefer,
        offers.CalendarBriefer,
        offers.KeptFromGuests,
    ],
    tools={
        mail_tools: EVERY_ROLE,
        sending_tools: EVERY_ROLE,
        watch_tools: [ORCHESTRATOR],
        calendar_tools: EVERY_ROLE,
        editing_tools: EVERY_ROLE,
    },
    owner=OWNER,
)
