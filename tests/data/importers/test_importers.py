"""The folders here are written for these tests, in the shapes of the versions in docs/reference/formats.md."""

import hashlib
import json
import os
from contextlib import closing
from pathlib import Path

import apsw
import pytest

from botharness.core.errors import Refusal
from botharness.data.importers import jobs
from tests.data.commands import KEY, files_in, run, skill
from tests.support import lay_out

WEEKDAYS = {"cron": "0 9 * * 1-5", "timeZone": "Europe/Lisbon"}
SOWING = {"at": "2061-03-01T09:00:00.000Z"}
SOWING_MS = 2876893200000
#: Has no shape by which to know it.
PLAIN_KEY = "plainlowercasewords"


def as_notepad_saves(files):
    return {path: "\ufeff" + text.replace("\n", "\r\n") for path, text in files.items()}


def bot_named(host, name):
    (bot,) = [bot for bot in host.call("list")["bots"] if bot["displayName"] == name]
    schedules = host.call("schedules", slug=bot["slug"])["schedules"]
    assert not any(each["enabled"] or "nextAt" in each for each in schedules)
    skills = [each["name"] for each in host.call("skills", slug=bot["slug"])["skills"]]
    return (
        files_in(Path(bot["memoryDir"])),
        {each["title"]: (each["prompt"], each["cadence"]) for each in schedules},
        skills,
    )


def stamps(folder):
    return {path: (path.lstat().st_mtime_ns, path.lstat().st_size) for path in (folder, *folder.rglob("*"))}


def claw_job(name, schedule, **rest):
    return {"id": name, "name": name, "schedule": schedule, "payload": {"kind": "agentTurn", "message": "Do."}} | rest


@pytest.fixture
def openclaw(tmp_path):
    """A copy from another machine, taken while its gateway held the database open."""
    settings = """// Hand-edited.
        {agents: {$include: './agents.json5'}, skills: {entries: {off: {enabled: false},},},
         channels: {telegram: {botToken: '%s'}},}"""
    root = lay_out(
        tmp_path / "copy",
        as_notepad_saves(
            {
                "openclaw.json": settings % PLAIN_KEY,
                "agents.json5": "{entries: {main: {workspace: '/Users/me/.openclaw/workspace'}, work: {}, gone: {}}}",
                "credentials/a.json": KEY,
                "cron/jobs.json": json.dumps({"jobs": [claw_job("Stale", {"kind": "every", "everyMs": 60_000})]}),
                "skills/frost/SKILL.md": skill("frost") + "Shadowed.",
                "skills/shared/SKILL.md": skill("shared"),
                "skills/off/SKILL.md": skill("off"),
                "workspace/SOUL.md": "You garden.\n",
                "workspace/IDENTITY.md": "- **Name:** Fern\n- **Creature:**\n  _(choose one)_\n- **Vibe:**\n  dry\n",
                "workspace/AGENTS.md": "Ask before ordering.\n",
                "workspace/USER.md": "Prefers metric.\n",
                "workspace/MEMORY.md": f"Plot 14.\nThe chat app uses {PLAIN_KEY}.\n",
                "workspace/memory/2030-01-01.md": f"Got {KEY} today.\n",
                "workspace/skills/frost/SKILL.md": skill("frost"),
                "workspace/skills/frost/.env": "A=b",
                "workspace/skills/frost/.git/config": "[core]",
                "workspace/project/main.py": "",
                "workspace-work/SOUL.md": "You work.\n",
            }
        ),
    )
    lay_out(tmp_path, {"vault/ideas.md": "Linked.", "vault/other": "Private."})
    (root / "workspace/IDEAS.md").symlink_to(tmp_path / "vault/ideas.md")
    (root / "workspace/memory/link").symlink_to(tmp_path / "vault/other")
    os.mkfifo(root / "workspace/memory/pipe.md")
    records = [
        claw_job("Water", {"kind": "cron", "expr": "0 0 9 * * 1-5", "tz": "Europe/Lisbon"}),
        claw_job("Air", {"kind": "every", "everyMs": 7_200_000}, payload={"kind": "systemEvent", "text": "Open."}),
        claw_job("Sow", {"kind": "at", "at": "2061-03-01T09:00:00"}, agentId="work"),
        claw_job("Past", {"kind": "at", "at": "2001-01-01T00:00:00Z"}),
        claw_job("Watch", {"kind": "on-exit"}),
        claw_job("Mangled", "hourly"),
        claw_job("Dream", {"kind": "cron", "expr": "0 3 * * *"}, declarationKey="memory-core:promotion"),
        claw_job("beat", {"kind": "every", "everyMs": 1_800_000}, payload={"kind": "heartbeat"}, agentId="main"),
    ]
    (root / "state").mkdir()
    with closing(apsw.Connection(str(root / "state/openclaw.sqlite"))) as db:
        db.pragma("journal_mode", "wal")
        db.execute("CREATE TABLE cron_jobs (job_id, job_json); CREATE TABLE cron_job_scratch (job_id, content)")
        db.executemany("INSERT INTO cron_jobs VALUES (?, ?)", [(job["id"], json.dumps(job)) for job in records])
        db.execute("INSERT INTO cron_job_scratch VALUES ('beat', '- Look for slugs')")
        yield root


def test_openclaw(host, home, openclaw):
    before = stamps(openclaw)
    preview = run(home, "import", "openclaw", openclaw, "--dry-run")
    assert "--yes" in run(home, "import", "openclaw", openclaw, fails=True)
    assert host.call("list")["bots"] == []
    for skipped in ("credentials/", "project/", "skills/frost/.env", "memory/link", "memory/pipe.md", "skills/off/"):
        assert skipped in preview
    for skipped in ("“Past”", "“Watch”", "“Mangled”", "“Dream”", "cron/jobs.json", "The agent gone", "1 in MEMORY.md"):
        assert skipped in preview

    run(home, "import", "openclaw", openclaw, "--yes")
    files, schedules, skills = bot_named(host, "Fern")
    assert files["SOUL.md"].startswith("You garden.\n\n## Identity\n\n- Name: Fern\n- Vibe: dry\n\n")
    assert "AGENTS.md" in files["SOUL.md"]
    assert files["MEMORY.md"].endswith("Prefers metric.\n\n# Notes\n\nPlot 14.\nThe chat app uses [redacted].\n")
    assert (files["IDEAS.md"], files["HEARTBEAT.md"]) == ("Linked.", "- Look for slugs\n")
    nested = {path for path in files if "/" in path}
    assert nested == {"memory/2030-01-01.md", "skills/frost/SKILL.md", "skills/shared/SKILL.md"}
    assert skills == ["frost", "shared"]
    assert "Shadowed" not in files["skills/frost/SKILL.md"]
    assert schedules.pop("Heartbeat")[1] == {"everyMinutes": 30}
    assert schedules == {"Water": ("Do.", WEEKDAYS), "Air": ("Open.", {"everyMinutes": 120})}
    assert bot_named(host, "work")[1] == {"Sow": ("Do.", SOWING)}
    assert not any(secret in text for text in (preview, *files_in(home).values()) for secret in (KEY, PLAIN_KEY))
    assert stamps(openclaw) == before


def test_importing_twice_makes_a_second_bot_only_when_asked(host, home, openclaw):
    run(home, "import", "openclaw", openclaw / "workspace", "--yes")
    assert "Fern was imported before" in run(home, "import", "openclaw", openclaw, "--yes")
    with pytest.raises(Refusal, match="imported before"):
        host.call("importAgent", peer="openclaw", folder=str(openclaw), agent="work")
    run(home, "import", "openclaw", openclaw, "--agent", "work", "--again", "--yes")
    assert [bot["displayName"] for bot in host.call("list")["bots"]] == ["Fern", "work", "work"]
    assert len(list(home.glob("bots/*"))) == 3


def test_an_older_openclaw_is_found_with_no_host_running(host, home, tmp_path):
    stored = "{jobs: [/* by hand */ " + json.dumps(claw_job("Sow", {"kind": "at", "atMs": SOWING_MS})) + ",],}"
    files = {
        ".clawdbot/clawdbot.json": "{agents: {list: [{id: 'home', name: 'Fern', heartbeat: {every: '1h30m'}}]}}",
        ".clawdbot/cron/jobs.json": stored,
        "clawd/memory.md": "Plot 14.",
        "clawd/HEARTBEAT.md": "# Checks\n- Slugs\n",
    }
    lay_out(tmp_path, as_notepad_saves(files))
    host.stop()
    run(home, "import", "openclaw", "--yes", environment={"HOME": str(tmp_path), "OPENCLAW_STATE_DIR": None})
    host.start()
    files, schedules, _ = bot_named(host, "Fern")
    assert files["MEMORY.md"] == "Plot 14.\n"
    assert {title: cadence for title, (_, cadence) in schedules.items()} == {
        "Sow": SOWING,
        "Heartbeat": {"everyMinutes": 90},
    }


def test_hermes(host, home, tmp_path):
    records = [
        {"name": "Water", "prompt": "Do.", "skills": ["frost"], "schedule": {"kind": "cron", "expr": "0 9 * * 1-5"}},
        {"name": None, "prompt": "Air", "schedule": {"kind": "interval", "minutes": 120}, "repeat": {"times": 5}},
        {"name": "Sow", "prompt": "Long. " * 1000, "schedule": {"kind": "once", "run_at": "2061-03-01T10:00:00+01:00"}},
        {"name": "Disk", "prompt": "", "script": "disk.sh", "schedule": {"kind": "interval", "minutes": 60}},
    ]
    digest = hashlib.md5(b"SKILL.md" + skill("stock").encode()).hexdigest()
    files = {
        "config.yaml": "# Mine\ntimezone: Europe/Lisbon\nskills:\n  disabled: [unused]\n  external_dirs:\n",
        ".env": f'export SEARCH_API_KEY="{PLAIN_KEY}"\n',
        "SOUL.md": "You garden.\n",
        "memories/MEMORY.md": f"Plot 14.\n§\nTwo\nlines.\n§\n{PLAIN_KEY}",
        "memories/USER.md": "Prefers metric.",
        "cron/jobs.json": json.dumps({"jobs": records}, indent=2),
        "skills/.bundled_manifest": f"stock:{digest}\nedited:{digest}\n",
        "skills/garden/frost/SKILL.md": skill("frost"),
        "skills/garden/edited/SKILL.md": skill("edited"),
        "skills/unused/SKILL.md": skill("unused"),
        "profiles/night-shift/SOUL.md": "You work.\n",
    }
    root = lay_out(tmp_path / "hermes", as_notepad_saves(files) | {"skills/media/stock/SKILL.md": skill("stock")})
    said = run(home, "import", "hermes", "--yes", environment={"HERMES_HOME": str(root)})
    assert all(part in said for part in ("“Disk”", ".env", "skills/media/stock/", "5 runs left"))

    files, schedules, skills = bot_named(host, "Hermes")
    assert (
        files["MEMORY.md"]
        == "# The Human\n\n- Prefers metric.\n\n# Notes\n\n- Plot 14.\n- Two\n  lines.\n- [redacted]\n"
    )
    assert skills == ["edited", "frost"]
    assert schedules == {
        "Water": ("Use the skill frost.\nDo.", WEEKDAYS),
        "Air": ("Air", {"everyMinutes": 120}),
        "Sow": ("Read schedules/3-Sow.md in your Memory, and do as it says.", SOWING),
    }
    assert files["schedules/3-Sow.md"].count("Long.") == 1000
    assert bot_named(host, "Night Shift")[0]["SOUL.md"] == "You work.\n"


def test_nanobot(host, home, tmp_path):
    def job(name, schedule, kind="agent_turn"):
        return {"id": name, "name": name, "schedule": schedule, "payload": {"kind": kind, "message": "Do."}}

    records = [
        job("dream", {"kind": "every", "everyMs": 7_200_000}, "system_event"),
        job("Water", {"kind": "cron", "atMs": None, "expr": "0 9 * * 1-5", "tz": "Europe/Lisbon"}),
        job("Dropped", {"kind": "every", "everyMs": 60_000}),
    ]
    actions = [
        {"action": "del", "params": {"job_id": "Dropped"}},
        {"action": "add", "params": job("Sow", {"kind": "at", "at_ms": SOWING_MS})},
    ]
    settings = {"agents": {"defaults": {"bot_name": "Fern", "workspace": str(tmp_path / "ws")}}}
    files = {
        "nanobot/config.json": json.dumps(settings | {"gateway": {"heartbeat": {"intervalS": 600}}}, indent=2),
        "ws/SOUL.md": "You garden.\n",
        "ws/memory/MEMORY.md": "Plot 14.\n",
        "ws/memory/history.jsonl": '{"content": "Dug."}\n',
        "ws/HEARTBEAT.md": "# Tasks\nPreamble.\n## Active Tasks\n<!-- Below. -->\n- Slugs\n## Done\n",
        "ws/skills/frost/SKILL.md": skill("frost"),
        "ws/cron/jobs.json": json.dumps({"version": 1, "jobs": records}, indent=2),
        "ws/cron/action.jsonl": "".join(json.dumps(action) + "\n" for action in actions),
    }
    lay_out(tmp_path, as_notepad_saves(files))
    run(home, "import", "nanobot", tmp_path / "nanobot", "--yes")
    files, schedules, skills = bot_named(host, "Fern")
    assert files.keys() == {"SOUL.md", "MEMORY.md", "HEARTBEAT.md", "memory/history.jsonl", "skills/frost/SKILL.md"}
    assert (files["MEMORY.md"], skills) == ("Older notes are in memory/.\n\nPlot 14.\n", ["frost"])
    assert schedules.pop("Heartbeat")[1] == {"everyMinutes": 10}
    assert schedules == {"Water": ("Do.", WEEKDAYS), "Sow": ("Do.", SOWING)}


@pytest.mark.parametrize(
    ("peer", "files", "cause"),
    [
        (
            "hermes",
            {"config.yaml": f"key: {KEY}\n  bad: ["},
            "config.yaml cannot be read: it is not valid YAML at line 2",
        ),
        ("hermes", {"config.yaml": "", "cron/jobs.json": '{"jobs": [\n{'}, "jobs.json cannot be read: .* line 2"),
        ("hermes", {"config.yaml": "", "SOUL.md": b"\x89PNG\r\n\x1a\n\0"}, "SOUL.md: It is not a text file"),
        ("hermes", {"openclaw.json": "{}"}, "OpenClaw's folder"),
        ("nanobot", {"photo.png": ""}, "nothing of nanobot's"),
        ("openclaw", {"openclaw.json": "{$include: 'openclaw.json'}"}, "includes it in turn"),
        ("openclaw", {"openclaw.json": "{}", "state/openclaw.sqlite": "Not one. " * 99}, "sqlite cannot be read"),
    ],
)
def test_a_folder_that_cannot_be_read_names_the_cause(host, tmp_path, peer, files, cause):
    with pytest.raises(Refusal, match=cause) as caught:
        host.call("importAgent", peer=peer, folder=str(lay_out(tmp_path / "peer", files)), agent="main")
    assert KEY not in caught.value.message


def test_cron_keeps_its_meaning():
    assert jobs.cron("@daily", "UTC", seconds_at=0).cron == "0 0 * * *"
    assert jobs.cron("5 9 * * ? 0", "UTC", seconds_at=5).cron == "5 9 * * *"
    assert jobs.cron("0 9 */2 * 1", "UTC", seconds_at=0).cron == "0 9 1-31/2 * 1"
    with pytest.raises(Refusal, match="more than once a minute"):
        jobs.cron("*/10 * * * * *", "UTC", seconds_at=0)


def test_a_name_brings_no_control_characters(host, home, tmp_path):
    files = {"openclaw.json": r"{agents: {entries: {main: {identity: {name: 'Fern\u0000\u001b'}}}}}"}
    run(home, "import", "openclaw", lay_out(tmp_path / "claw", files | {"workspace/SOUL.md": "You garden."}), "--yes")
    assert [bot["displayName"] for bot in host.call("list")["bots"]] == ["Fern"]


def test_an_unpacked_backup_of_a_newly_onboarded_openclaw(host, tmp_path):
    job = {"name": "News", "schedule": {"kind": "every", "everyMs": 60_000}}
    files = {
        "openclaw.json": json.dumps({"agents": {"entries": {"main": {"name": "main", "identity": {"name": "main"}}}}}),
        "workspace/IDENTITY.md": "- **Name:** Pip\n",
        "workspace/SOUL.md": "茶".encode("gbk"),
        "cron/jobs.json": json.dumps([job | {"payload": {"kind": "agentTurn", "message": "Go", "model": "tiny"}}]),
    }
    backup = lay_out(tmp_path / "out/2026-openclaw-backup", {"manifest.json": "{}", "all.tar.gz": ""})
    lay_out(backup / "payload/posix/home/me/.openclaw", files)
    (agent,) = host.call("importPreview", peer="openclaw", folder=str(tmp_path / "out"))["agents"]
    assert agent["name"] == "Pip"
    assert ["SOUL.md has too little text" in agent["notes"][0], "ran on tiny" in agent["notes"][1]] == [True, True]
    with pytest.raises(Refusal, match="Unpack it"):
        host.call("importPreview", peer="openclaw", folder=str(backup / "all.tar.gz"))


def test_a_hermes_profile_keeps_its_description(host, home, tmp_path):
    files = {"config.yaml": "", "SOUL.md": "Be exact.", "profile.yaml": "description: Writes Python"}
    run(home, "import", "hermes", lay_out(tmp_path / "profiles/coder", files), "--yes")
    assert [bot["description"] for bot in host.call("list")["bots"]] == ["Writes Python"]
