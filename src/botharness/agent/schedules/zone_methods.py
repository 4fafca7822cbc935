"""The Human's time zone. Changing it moves no existing schedule."""

from botharness.core import time_zone as zones
from botharness.core.method import method
from botharness.core.records import Record
from botharness.core.time_zone import TimeZoneChanged
from botharness.core.transaction import Reader, Transaction


class HumanTimeZone(Record, frozen=True):
    time_zone: str
    #: Otherwise it follows the browser.
    chosen: bool


@method
def time_zone(db: Reader, /) -> HumanTimeZone:
    """The zone that the Human chose, else their browser's, else the Host's."""
    return _current(db)


@method
def time_zone_set(tx: Transaction, /, time_zone: str | None) -> HumanTimeZone:
    """Chooses an IANA zone, or with null follows the browser again."""
    zones.CHOSEN.set(tx, None if time_zone is None else zones.named(time_zone).key)
    tx.emit(TimeZoneChanged())
    return _current(tx)


@method
def time_zone_report(tx: Transaction, /, time_zone: str) -> HumanTimeZone:
    """Tells the Host the browser's zone."""
    before = _current(tx)
    zones.REPORTED.set(tx, zones.named(time_zone).key)
    if (after := _current(tx)) != before:
        tx.emit(TimeZoneChanged())
    return after


def _current(db: Reader) -> HumanTimeZone:
    return HumanTimeZone(zones.of_human(db).key, zones.CHOSEN.get(db) is not None)
