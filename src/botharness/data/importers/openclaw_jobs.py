"""OpenClaw's jobs: in its SQLite store, or in `jobs.json` before it had one."""

import re
import shutil
import tempfile
from contextlib import closing, suppress
from pathlib import Path
from typing import Any, NamedTuple

import apsw

from botharness.agent.schedules.cadence import Cadence
from botharness.core.errors import Refusal
from botharness.core.records import Record
from botharness.core.sentences import Sentence
from botharness.data.importers import jobs, settings, workspace
from botharness.data.importers.agent import Agent
from botharness.data.importers.source import Source

_ATTEMPTS = 5
_MINUTES = {"ms": 1 / 60_000, "s": 1 / 60, "m": 1, "": 1, "h": 60, "d": 24 * 60}
_UPKEEP = re.compile(r"memory-core:|skill-collection-review:|heartbeat:|__openclaw_")


class Stored(NamedTuple):
    record: Any
    #: For a heartbeat, its checklist.
    scratch: str = ""

    @property
    def agent_id(self) -> str:
        return str(self.record.get("agentId") or "").strip().lower() if isinstance(self.record, dict) else ""


class _Schedule(jobs.Schedule, frozen=True):
    at: str = ""


class _Payload(Record, frozen=True):
    kind: str
    message: str = ""
    text: str = ""
    model: str = ""


class _Job(Record, frozen=True):
    schedule: _Schedule
    payload: _Payload
    name: str = ""
    declaration_key: str = ""
    trigger: Any = None


def load(source: Source, file: Path) -> list[Stored]:
    database = source.root / "state/openclaw.sqlite"
    stored = _from_database(database) if database.exists() else []
    if not stored:
        return [Stored(record) for record in settings.jobs_in(settings.load(file, settings.as_json5), file)]
    if file.exists():
        source.skip("cron/jobs.json", Sentence("OpenClaw has moved its jobs to its database, which was read."))
    return stored


def gather(agent: Agent, stored: list[Stored], heartbeat: dict[str, Any], *, is_on: bool) -> None:
    beats = [
        job for job in stored if isinstance(job.record, dict) and job.record.get("payload") == {"kind": "heartbeat"}
    ]
    jobs.gather(agent, [job.record for job in stored if job not in beats], _Job, lambda job: _add(agent, job))
    scratch = "\n\n".join(agent.without_secrets("the heartbeat", job.scratch) for job in beats).strip()
    checklist = scratch or agent.text(agent.folder / "HEARTBEAT.md")
    if workspace.has_tasks(checklist):
        spans = re.findall(r"(\d+(?:\.\d+)?)(ms|[smhd]?)", str(heartbeat.get("every", "30m")))
        minutes = sum(float(number) * _MINUTES[unit] for number, unit in spans)
        is_on = is_on and minutes > 0 and all(job.record.get("enabled", True) for job in beats)
        jobs.add_heartbeat(agent, checklist, minutes or 30, is_on=is_on)
        if others := sorted(heartbeat.keys() - {"every"}):
            agent.notes.append(
                Sentence(
                    "The heartbeat comes without these settings: {names}. Check its schedule before you turn it on.",
                    names=", ".join(others),
                )
            )
    elif beats or checklist:
        agent.skip(Sentence("The heartbeat"), Sentence("It has no tasks. A Bot needs none to stay alive."))


def _add(agent: Agent, job: _Job) -> None:
    schedule, prompt = job.schedule, job.payload.message or job.payload.text
    if _UPKEEP.match(job.declaration_key) or _UPKEEP.match(prompt):
        raise jobs.unsupported(Sentence("It is OpenClaw's own maintenance job."))
    if job.trigger or job.payload.kind not in ("agentTurn", "systemEvent") or schedule.kind in ("on-exit", "stream"):
        raise jobs.runs_a_program()
    once = Cadence(at=schedule.at, time_zone="UTC") if schedule.kind == "at" and schedule.at else None
    jobs.add(agent, job.name, prompt, once or schedule.cadence(seconds_at=0), model=job.payload.model)


def _from_database(database: Path) -> list[Stored]:
    """From a copy: even a reader writes beside a database in WAL mode, and its newest rows are only in that log."""
    parts = [database, database.with_name(f"{database.name}-wal")]
    for _ in range(_ATTEMPTS):
        with tempfile.TemporaryDirectory() as folder, suppress(FileNotFoundError):
            before = _stamps(parts)
            for part in before:
                shutil.copyfile(part, Path(folder, part.name))
            if _stamps(parts) != before:
                continue
            try:
                with closing(apsw.Connection(str(Path(folder, database.name)))) as copy:
                    return _rows(copy)
            except (apsw.Error, ValueError) as error:
                raise settings.broken(database, error) from error
    raise Refusal(
        "source-busy", "{database} keeps changing. Stop OpenClaw's gateway, and try again.", database=database
    )


def _rows(copy: apsw.Connection) -> list[Stored]:
    if not copy.table_exists(None, "cron_jobs"):
        return []
    has_scratch = copy.table_exists(None, "cron_job_scratch")
    scratch: dict[Any, Any] = dict(copy.execute("SELECT job_id, content FROM cron_job_scratch")) if has_scratch else {}
    rows = copy.execute("SELECT job_id, job_json FROM cron_jobs ORDER BY rowid")
    return [Stored(settings.as_json(record), scratch.get(job_id) or "") for job_id, record in rows]


def _stamps(parts: list[Path]) -> dict[Path, tuple[int, int]]:
    return {part: (part.stat().st_size, part.stat().st_mtime_ns) for part in parts if part.exists()}
