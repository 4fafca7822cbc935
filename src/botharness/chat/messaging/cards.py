"""What a message can carry besides text. A card never changes; `decisionStatus` tells what became of one."""

from botharness.bots.identity.store import Slug
from botharness.core.records import Record
from botharness.engine.sessions.store import SessionId
from botharness.engine.sessions.waits import Approval


class FailureCard(Record, frozen=True, tag_field="kind", tag="failure"):
    """A Turn failed. `turnRetry` runs it again."""

    code: str
    bot_slug: Slug


class ApprovalCard(Record, frozen=True, tag_field="kind", tag="approval"):
    """Answered with `toolApprovalDecide`."""

    session_id: SessionId
    tool: str
    approval: Approval


class Question(Record, frozen=True):
    id: str
    question: str
    options: list[str]
    multi_select: bool


class QuestionCard(Record, frozen=True, tag_field="kind", tag="question"):
    """Answered with `userQuestionAnswer`."""

    session_id: SessionId
    questions: list[Question]


class GrantRequestCard(Record, frozen=True, tag_field="kind", tag="grant-request"):
    """Answered with `grantRequestResolve`, or by granting the folder."""

    session_id: SessionId
    reason: str
    path: str | None = None
    #: The Bot could already read `path`, and asks to change it.
    for_writing: bool = False
    #: `path` is the home folder, or one above it.
    holds_home: bool = False


class SecretRequestCard(Record, frozen=True, tag_field="kind", tag="secret-request"):
    """Answered with `secretSet`, so that the value enters no Channel, or with `secretRequestDecline`."""

    session_id: SessionId
    name: str
    sites: list[str]
    reason: str


DecisionCard = ApprovalCard | QuestionCard | GrantRequestCard | SecretRequestCard
Card = FailureCard | DecisionCard
