from typing import Annotated

from msgspec import Meta

from botharness.agent.runaway.gate import LIMIT
from botharness.core.method import method
from botharness.core.records import Record
from botharness.core.transaction import Reader, Transaction


class WorkLimitSetting(Record, frozen=True):
    requests: int


@method
def work_limit(db: Reader, /) -> WorkLimitSetting:
    """How many model requests one message or firing may lead to, before a card asks whether to go on."""
    return WorkLimitSetting(LIMIT.get(db))


@method
def work_limit_set(tx: Transaction, /, requests: Annotated[int, Meta(ge=1, le=1_000_000)]) -> WorkLimitSetting:
    """Changes that limit. A card that is already waiting still needs its answer."""
    LIMIT.set(tx, requests)
    return WorkLimitSetting(requests)
