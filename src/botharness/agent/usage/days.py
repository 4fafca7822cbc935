"""Days as the Host's own calendar has them."""

from datetime import date, datetime, time, timedelta


def day_of(moment: datetime) -> date:
    return moment.astimezone().date()


def end_of(day: date) -> datetime:
    return datetime.combine(day + timedelta(days=1), time()).astimezone()
