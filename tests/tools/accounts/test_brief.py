from datetime import datetime

from botharness.testing import call, send
from tests.support import approvals
from tests.tools.accounts.calendars import running_radicale
from tests.tools.accounts.servers import letter


def test_one_message_sets_up_a_morning_brief_of_mail_and_day(ada, chat, host, model, clock, tmp_path):
    with running_radicale(tmp_path) as new_diary:
        diary = new_diary().give_to(chat)
        order = call(
            "set_reminder",
            text="Write my morning brief. Follow skill_read(morning-brief)",
            when="every day at 8:00",
            is_job=True,
        )
        model.play(call("skill_read", name="morning-brief"), order, send("At eight."))
        assert chat.ask("Brief me each morning on my mail and my day") == ["At eight."]

        for subject in ("Rent is due", "Your parcel"):
            [schedule] = host.call("schedules", slug=chat.slug)["schedules"]
            due = datetime.fromisoformat(schedule["nextAt"])
            ada.receive(letter(subject))
            diary.put(f"UID:{due:%j}|SUMMARY:Dentist {due:%j}|DTSTART:{due:%Y%m%dT%H}3000Z|DURATION:PT1H")
            looking = call("mail_search", unread=True) + call("calendar_agenda")
            model.play(call("skill_read", name="morning-brief"), looking, send(f"Brief: {subject}"))
            clock.advance((due - clock.now()).total_seconds())
            chat.wait_for_reply(f"Brief: {subject}")
            chat.wait_until_idle()
            mail, day = model.requests[-1].results
            assert (subject in mail, f"Dentist {due:%j}" in day, day.count("Dentist")) == (True, True, 1)
            assert {"mail_search", "calendar_agenda"} <= set(model.requests[-1].tools)
    assert (approvals(chat), [flags for _, flags in ada.folder("INBOX")]) == ([], [set(), set()])
