from datetime import UTC, date, datetime, timedelta
from random import Random
from types import SimpleNamespace

import pytest

from botharness.testing import ManualClock
from botharness.tools.accounts.calendar.agenda import free_times
from botharness.tools.accounts.calendar.ical.protocol import Expand, Span
from botharness.tools.accounts.calendar.ical.reading import expand
from tests.support import approvals, code_of, files_with
from tests.tools.accounts.calendars import give, ics, running_radicale, serving
from tests.tools.accounts.servers import PASSWORD
from tests.tools.accounts.support import allowed, answer, ids_in
from tests.tools.web.calling import error_of, run

#: New York's clocks change on 10 March 2030, and Berlin's on the 31st.
STANDUP = (
    "UID:standup|SUMMARY:Standup|DTSTART;TZID=America/New_York:20300304T090000|DURATION:PT30M|RRULE:FREQ=WEEKLY"
    "|EXDATE;TZID=America/New_York:20300318T090000|ATTENDEE:mailto:bob@example.org"
    "|BEGIN:VALARM|ACTION:DISPLAY|DESCRIPTION:Soon|TRIGGER:-PT5M|END:VALARM"
)
MOVED = (
    "UID:standup|SUMMARY:Late standup|RECURRENCE-ID;TZID=America/New_York:20300325T090000"
    "|DTSTART:20300326T160000Z|DTEND:20300326T163000Z"
)


@pytest.fixture(scope="module")
def radicale(tmp_path_factory):
    with running_radicale(tmp_path_factory.mktemp("radicale")) as new_diary:
        yield new_diary


@pytest.fixture
def environment(model):
    return model.environment


@pytest.fixture
def clock():
    return ManualClock(datetime(2030, 3, 3, 23, 30, tzinfo=UTC))


@pytest.fixture(autouse=True)
def in_berlin(host):
    host.call("timeZoneSet", timeZone="Europe/Berlin")


@pytest.fixture
def diary(radicale, chat):
    return radicale().give_to(chat)


def times(agenda):
    return [line[4:] for line in agenda.splitlines() if line[3:9] == " 2030-"]


def test_the_agenda_follows_recurrences_and_zones(diary, chat, model):
    diary.put(STANDUP, MOVED)
    diary.put("UID:trip|SUMMARY:出差|DTSTART;VALUE=DATE:20300304|DTEND;VALUE=DATE:20300306")
    diary.put("UID:lunch|SUMMARY:Lunch|DTSTART:20300304T120000|DTEND:20300304T130000")
    diary.put("UID:off|SUMMARY:Off|STATUS:CANCELLED|DTSTART:20300304T090000Z|DURATION:PT1H")
    declined = f"ATTENDEE;PARTSTAT=DECLINED:mailto:{diary.form['username']}"
    diary.put(f"UID:no|SUMMARY:Sales|DTSTART:20300304T160000Z|DURATION:PT1H|{declined}")
    assert times(run(chat, model, "calendar_agenda", days=29)) == [
        "2030-03-04 to Tue 2030-03-05, all day: 出差",
        "2030-03-04 12:00 to 13:00: Lunch",
        "2030-03-04 15:00 to 15:30 (repeats): Standup",
        "2030-03-04 17:00 to 18:00: Sales (declined)",
        "2030-03-11 14:00 to 14:30 (repeats): Standup",
        "2030-03-26 17:00 to 17:30 (repeats): Late standup",
        "2030-04-01 15:00 to 15:30 (repeats): Standup",
    ]
    assert times(run(chat, model, "calendar_free")) == [
        "2030-03-04 09:00 to 12:00",
        "2030-03-04 13:00 to 15:00",
        "2030-03-04 15:30 to 18:00",
        "2030-03-04 to Tue 2030-03-05, all day: 出差",
    ]


@pytest.mark.parametrize(
    ("marks", "is_busy"),
    [
        ("TRANSP:OPAQUE", True),
        ("TRANSP:OPAQUE|DURATION:P5D|RRULE:FREQ=YEARLY", True),
        ("X-MICROSOFT-CDO-BUSYSTATUS:OOF", True),
        ("TRANSP:OPAQUE|X-MICROSOFT-CDO-BUSYSTATUS:FREE", False),
        ("TRANSP:TRANSPARENT|X-MICROSOFT-CDO-BUSYSTATUS:BUSY", False),
        ("TRANSP:OPAQUE|RRULE:FREQ=YEARLY", False),
        ("TRANSP:TRANSPARENT", False),
        ("CLASS:PUBLIC", False),
    ],
)
def test_a_whole_day_is_busy_if_it_is_marked_so_and_is_no_birthday(marks, is_busy):
    file = ics(f"UID:a|DTSTART;VALUE=DATE:20300304|{marks}").encode()
    (event,) = expand(Expand("Europe/Berlin", [file], date(2030, 3, 4), 1, [])).events
    assert event.busy == is_busy


def test_days_away_are_not_offered_whoever_entered_them(diary, chat, model):
    diary.put("UID:a|SUMMARY:Out of office|DTSTART;VALUE=DATE:20300302|DTEND;VALUE=DATE:20300306|TRANSP:OPAQUE")
    diary.put("UID:b|SUMMARY:Course|DTSTART:20300309T090000|DURATION:PT1H")
    approval, _ = allowed(chat, model, "calendar_add", title="Day off", start="2030-03-06")
    assert "Shown as: busy" in approval["detail"]
    allowed(chat, model, "calendar_add", title="Birthday", start="2030-03-07", repeat="yearly")
    allowed(chat, model, "calendar_add", title="Rent due", start="2030-03-08", busy=False)
    *_, rent, course = ids_in(run(chat, model, "calendar_agenda", days=6))
    allowed(chat, model, "calendar_change", id=course, start="2030-03-09")
    assert (diary.text.count("TRANSP:OPAQUE"), diary.text.count("TRANSP:TRANSPARENT")) == (3, 2)
    assert (
        "Free, in Europe/Berlin:\nThu 2030-03-07 09:00 to 18:00\nFri 2030-03-08 09:00 to 18:00\n"
        "Counted as busy:\nSat 2030-03-02 to Tue 2030-03-05, all day: Out of office\nWed 2030-03-06, all day: Day off\n"
        "Sat 2030-03-09, all day: Course\nNot counted as busy:\nThu 2030-03-07, all day: Birthday\n"
    ) in run(chat, model, "calendar_free", days=6)
    allowed(chat, model, "calendar_change", id=rent, busy=True)
    assert "never" in run(chat, model, "calendar_free", day="2030-03-08")


def test_an_event_is_added_only_after_its_card(diary, chat, model):
    event = {"title": "Choir; altos", "start": "2030-03-25T19:00", "repeat": "FREQ=WEEKLY;UNTIL=20300401"}
    assert error_of(run(chat, model, "calendar_add", **event | {"repeat": "often"})) == "invalid-input"
    assert error_of(run(chat, model, "calendar_add", end="2030-03-25T18:00", **event)) == "invalid-input"
    assert "pending" in run(chat, model, "calendar_add", **event)
    assert "Choir" not in diary.text
    approval, _ = answer(chat, model)
    assert "When: Mon 2030-03-25 19:00 to 20:00 (Europe/Berlin)" in approval["detail"]
    assert times(run(chat, model, "calendar_agenda", days=60)) == [
        "2030-03-25 19:00 to 20:00 (repeats): Choir; altos",
        "2030-04-01 19:00 to 20:00 (repeats): Choir; altos",
    ]


def test_one_occurrence_is_moved_or_deleted_and_the_rest_stay(diary, chat, model):
    diary.put(STANDUP, MOVED)
    first, second, moved = ids_in(run(chat, model, "calendar_agenda", days=28))
    approval, _ = allowed(chat, model, "calendar_change", id=second, start="2030-03-12T10:00")
    assert "this occurrence only\nThe server may notify: bob@example.org" in approval["detail"]
    allowed(chat, model, "calendar_delete", id=moved)
    assert times(run(chat, model, "calendar_agenda", days=29)) == [
        "2030-03-04 15:00 to 15:30 (repeats): Standup",
        "2030-03-12 10:00 to 10:30 (repeats): Standup",
        "2030-04-01 15:00 to 15:30 (repeats): Standup",
    ]
    assert diary.text.count("BEGIN:VALARM") == 2
    allowed(chat, model, "calendar_delete", id=first, whole_series=True)
    assert "VEVENT" not in diary.text


def test_a_link_is_a_secret_and_read_only_and_one_broken_event_hides_no_other(chat, model, host, tmp_path):
    events = (
        "UID:a|SUMMARY:Outlook|DTSTART;TZID=Pacific Standard Time:20300304T080000|DURATION:PT1H",
        "UID:b|SUMMARY:Broken|DTSTART:soon",
        "UID:c|SUMMARY:Endless|DTSTART:19800101T000000Z|RRULE:FREQ=SECONDLY",
    )
    (tmp_path / "private-0123456789.ics").write_text(ics(*events), "utf-8-sig")
    with serving(tmp_path) as url:
        assert code_of(give, chat, name="Work", url=url) == "calendar-failed"
        give(chat, name="Work", url=f"{url}/private-0123456789.ics")
        agenda = run(chat, model, "calendar_agenda")
        assert times(agenda) == ["2030-03-04 17:00 to 18:00: Outlook"]
        assert "could not be read: Broken; Endless" in agenda
        assert error_of(run(chat, model, "calendar_delete", id=ids_in(agenda)[0])) == "read-only"
    assert error_of(run(chat, model, "calendar_free")) == "calendar-failed"
    assert (approvals(chat), files_with(host.home, "private-0123456789")) == ([], ["secrets.json"])


def test_a_wrong_password_is_not_saved(radicale, host):
    form = radicale().form
    assert code_of(host.call, "calendarAccountSave", **form | {"password": "wrong"}) == "sign-in-refused"
    assert (host.call("accounts")["accounts"], files_with(host.home, PASSWORD)) == ([], [])


def test_free_time_is_exactly_what_no_event_takes():
    def at(hour):
        return datetime(2030, 1, 1, tzinfo=UTC) + timedelta(hours=hour)

    for seed in range(200):
        random = Random(seed)
        taken = sorted(
            (start := random.randrange(24), start + random.randint(1, 5)) for _ in range(random.randrange(5))
        )
        events = [SimpleNamespace(busy=True, span=Span(at(start), at(end))) for start, end in taken]
        free = free_times(events, at(9), at(18), timedelta(hours=1))
        hours = [hour for each in free for hour in range(each.start.hour, each.end.hour)]
        assert hours == [hour for hour in range(9, 18) if not any(start <= hour < end for start, end in taken)], seed
