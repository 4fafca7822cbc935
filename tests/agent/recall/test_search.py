import json
import random
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from botharness.agent.recall import words
from botharness.testing import Chat, call, send
from tests.agent.assignments.scripts import delegate, play, report
from tests.chat.attachments.support import upload


@pytest.fixture
def quiet(host, chat):
    host.call("pause", slug=chat.slug)
    return chat


def found(host, query, **args):
    return [message["body"] for message in host.call("search", query=query, **args)["messages"]]


@pytest.mark.parametrize(
    ("body", "hits", "misses"),
    [
        ("周五去桂林开会，重跑etl脚本", ["桂林", "会", "桂林 开会", "ETL", "ｅｔｌ", "跑etl"], ["林桂", "桂林 上海"]),
        ("Booked the Café meetings", ["cafe", "booking", "meeting CAFÉ", "mee", '"cafe"'], ["ook", "cafe OR zebra"]),
        ("See src/main.py and user_id", ["src/main.py", "main.py", "user_id"], ["py/main"]),
        ("東京タワーで서울에서", ["タワー", "서울"], ["大阪"]),
    ],
)
def test_words_are_found_as_people_type_them(host, quiet, body, hits, misses):
    quiet.say(body)
    assert [query for query in hits + misses if found(host, query) == [body]] == hits


@pytest.mark.parametrize("sample", [1, words.SAMPLE], ids=["by the index", "by reading the few"])
def test_an_unfinished_last_word_is_found_either_way(host, quiet, monkeypatch, sample):
    monkeypatch.setattr(words, "SAMPLE", sample)
    quiet.say(body := "Zebra's Café meetings, in src/main.py")
    hits, misses = ["zebra mee", "zebra MEETI", 'zebra "caf', "zebra src/mai"], ["zebra eet", "horse mee", "zebra meex"]
    assert [query for query in hits + misses if found(host, query) == [body]] == hits


def test_any_text_is_a_valid_query(host, quiet):
    quiet.say("plain")
    rng = random.Random(1)
    pieces = ['"', "*", "(", ")", ":", " AND ", "NEAR", "scope", "^", "-", "\0", " ", "'", "好", "😀", "\u0301", "＂"]
    for _ in range(150):
        assert found(host, "".join(rng.choices(pieces, k=rng.randint(0, 6)))) == []


def test_hits_are_newest_first_name_their_channel_and_can_be_narrowed(host, quiet):
    other = Chat(host, "Other")
    quiet.say("filler " * 200 + "needle one")
    other.say("needle two")
    newer, older = host.call("search", query="needle")["messages"]
    assert (newer["channelId"], older["channelId"]) == (other.channel_id, quiet.channel_id)
    assert older["excerpt"].endswith("needle one")
    assert len(older["excerpt"]) < 250
    assert found(host, "needle", channelId=other.channel_id) == ["needle two"]


def test_pages_hold_every_hit_once(host, quiet):
    bodies = [f"{word} {number}" for number, word in enumerate(["meet", "meeting", "meetup"] * 3)]
    for body in bodies:
        quiet.say(body)
    for limit in (1, 2, 4, 9):
        paged, offset = [], 0
        while offset is not None:
            page = host.call("search", query="meet", offset=offset, limit=limit)
            assert page["messages"]
            paged, offset = paged + [message["body"] for message in page["messages"]], page.get("nextOffset")
        assert paged == found(host, "meet")
        assert sorted(paged) == sorted(bodies)


def test_a_bot_and_days_in_the_humans_zone_narrow_a_search(host, quiet, clock):
    host.call("timeZoneSet", timeZone="Pacific/Kiritimati")
    other = Chat(host, "Other")
    host.call("pause", slug=other.slug)
    first = datetime.fromisoformat(quiet.say("needle one")["at"]).astimezone(ZoneInfo("Pacific/Kiritimati"))
    midnight = (first + timedelta(days=1)).replace(hour=0, minute=0, second=1)
    clock.advance((midnight - first).total_seconds())
    other.say("needle two")
    assert found(host, "needle", slug=quiet.slug) == found(host, "needle", until=str(first.date())) == ["needle one"]
    assert found(host, "needle", since=str(midnight.date())) == ["needle two"]
    assert found(host, "needle", since=str(midnight.date()), slug=quiet.slug) == []


def test_a_file_is_found_by_its_name_and_hits_give_their_words_as_written(host, quiet, model):
    quiet.say("", attachments=[upload(host, "Q3_budget 预算表.xlsx", b"1")])
    quiet.say("A notebook. We Booked the Café (twice)")

    def words_for(query):
        (hit,) = host.call("search", query=query)["messages"]
        return hit["words"]

    assert words_for("budg") == ["budget"]
    assert words_for("预算 q3_budget") == ["预算", "Q3_budget"]
    assert words_for('booking "cafe" (twi') == ["Booked", "Café", "twice"]
    heard(host, quiet)
    assert "Q3_budget" in recall(quiet, model, "budget")["messages"][0]


def test_recall_covers_a_bots_own_memory_channels_and_sessions_and_no_other_bots(host, chat, model):
    other = Chat(host, "Other")
    for each, mark in ((other, "THEIRS"), (chat, "MINE")):
        (each.memory / "MEMORY.md").write_text("padding\n" * 2000 + f"桂林 hotel {mark}")
        play(model, bot=[delegate()], worker=[report(summary=f"桂林 flights {mark}")])
        each.ask(f"桂林 trip {mark}", messageId=mark)
    search = call("recall", query="桂林")
    model.play(search, search + call("channel_read", message_id="MINE", limit=1), send("End"))
    chat.ask("where was it?")
    recalled, read = map(json.loads, model.requests[-1].results)
    assert recalled["memory"] == ["MEMORY.md:2001:桂林 hotel MINE"]
    assert recalled["messages"][0].split()[1] == "MINE"
    assert recalled["sessions"]
    assert all("flights MINE" in line for line in recalled["sessions"])
    assert [message["body"] for message in read["messages"]] == ["桂林 trip MINE"]
    assert "THEIRS" not in model.requests[-1].text

    model.play(call("channel_read", channel_id=other.channel_id), send("End"))
    chat.ask("peek")
    assert "not-found" in model.requests[-1].results[0]


def recall(chat, model, query):
    model.play(call("recall", query=query), send(f"End {len(model.requests)}"))
    chat.ask("look")
    return json.loads(model.requests[-1].results[0])


def heard(host, chat, *bodies):
    for body in bodies:
        chat.say(body)
    host.call("resume", slug=chat.slug)
    chat.wait_until_idle()


def test_an_answer_is_found_by_the_question_before_it(host, quiet, model):
    heard(host, quiet, *["Nice weather"] * 5, "Which hotels were booked?", "The Lotus", *["Nice weather"] * 5)
    first, second, *_ = recall(quiet, model, "the hotel booking")["messages"]
    assert (first.endswith("booked?"), second.endswith("The Lotus")) == (True, True)


def test_dates_and_people_narrow_a_search(host, quiet, model):
    host.call("resume", slug=quiet.slug)
    (quiet.memory / "trip.md").write_text("A hotel")
    model.play(send("The hotel is booked"))
    quiet.ask("Book a hotel")

    def said(**filters):
        model.play(call("recall", query="hotel", **filters), send("End"))
        quiet.ask("look")
        result = model.requests[-1].results[0]
        return [each for each in ("Book a", "is booked", "trip.md") if each in result]

    assert said() == ["Book a", "is booked", "trip.md"]
    assert said(author="human") == ["Book a"]
    assert said(author="atlas", since="2001-01-01") == ["is booked"]
    assert said(until="2001-01-01") == said(author="Nobody") == []


def test_a_result_is_short_however_much_matches(host, quiet, model):
    (quiet.memory / "log.md").write_text("".join(f'{n} "hotel" {"and so on " * 200}\n' for n in range(20)))
    heard(host, quiet, *(f'{n} {"so on " * 200} "hotel" {"so on " * 200}' for n in range(10)))
    found = recall(quiet, model, "hotel " * 80)
    assert len(model.requests[-1].results[0]) <= 3000
    assert ["hotel" in line for line in found["messages"] + found["memory"]] == [True] * 13


def test_packages_the_soul_and_stop_words_find_nothing(chat, model):
    for path in (".venv/a.py", "web/node_modules/a.md", "env/pyvenv.cfg", "env/lib/a.txt", "SOUL.md"):
        (chat.memory / path).parent.mkdir(parents=True, exist_ok=True)
        (chat.memory / path).write_text("password")
    (chat.memory / "a.md").write_text("What is the time")
    model.play(call("recall", query="what is the password"), send("End"))
    chat.ask("look")
    assert model.requests[-1].results[0].startswith("No results.")


def test_a_word_is_found_at_every_keystroke(host, quiet):
    body = "The organization configured happy meetings on deployment studies"
    for each in (body, "A car and an organ"):
        quiet.say(each)
    typed = [word[:length] for word in body.split()[2:] for length in range(3, len(word) + 1)]
    assert [query for query in [*typed, "happy organizat"] if found(host, query) != [body]] == []
    assert (found(host, "organiza"), found(host, "cartoo")) == ([body], [])


def test_an_excerpt_shows_the_word_that_was_found(host, quiet):
    quiet.say("A plan, " + "and then that " * 100 + "we booked the Café")
    for query in ("a booking", "cafe", "the book"):
        assert "booked the Café" in host.call("search", query=query)["messages"][0]["excerpt"]


def test_a_common_word_does_not_hide_a_fact_in_memory(chat, model):
    (chat.memory / "MEMORY.md").write_text("Water the plants\n" * 2000 + "The wifi is Fig-Tree\n")
    assert recall(chat, model, "the wifi")["memory"][0] == "MEMORY.md:2001:The wifi is Fig-Tree"
    (chat.memory / "MEMORY.md").write_text("What is the note about, and where?\n" * 2000 + "Router\n" * 25)
    assert recall(chat, model, "what is the note about the router")["memory"][0] == "MEMORY.md:2001:Router"


def test_memory_is_found_deep_in_a_paragraph_and_in_any_file(chat, model):
    (chat.memory / "[2027] trip.md").write_text("We talked at length. " * 100 + "The hotel is the Lotus.")
    (line,) = recall(chat, model, "hotel")["memory"]
    assert line.startswith("[2027] trip.md:1:…")
    assert line.endswith("The hotel is the Lotus.")


def test_recall_goes_by_the_rarest_words_of_a_question(host, quiet, model):
    heard(host, quiet, "My passport runs out in May", *(f"When does the shop open, {n}?" for n in range(12)))
    assert "runs out in May" in recall(quiet, model, "when does passport expire")["messages"][0]


def test_mail_that_came_with_a_humans_message_is_recalled_too(host, quiet, model):
    goal = host.call("goalCreate", slug=quiet.slug, title="Renew the lease")["goal"]
    quiet.say("hello there")
    host.call("resume", slug=quiet.slug)
    quiet.wait_until_idle()
    assert goal["title"] in recall(quiet, model, "lease")["sessions"][0]
    assert recall(quiet, model, "hello")["sessions"] == []
