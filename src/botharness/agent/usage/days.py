"""Days as the Human's calendar has them."""

from datetime import date, datetime, time, timedelta

from botharness.core import time_zone
from botharness.core.transaction import Reader


def day_of(db: Reader, moment: datetime) -> date:
    return moment.astimezone(time_zone.of_human(db)).date()


def end_of(db: Reader, day: date) -> datetime:
    return datetime.combine(day + timedelta(days=1), time(), time_zone.of_human(db))
