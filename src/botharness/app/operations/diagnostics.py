"""A zip to attach to a bug report. It is made of counts, versions, names of settings and the log, and nothing else."""

import io
import json
import platform
import re
import shutil
import zipfile
from collections.abc import Mapping
from contextlib import closing, suppress
from importlib.metadata import distributions
from pathlib import Path

import apsw

from botharness import __version__
from botharness.app.operations.log_reader import log_files
from botharness.app.operations.redaction import without
from botharness.app.operations.service import environment as variables
from botharness.core.errors import Refusal
from botharness.core.migrations import open_read_only
from botharness.core.profile import Profile
from botharness.core.secrets import Secrets
from botharness.core.transaction import Reader

FILE_NAME = "botharness-diagnostics.zip"
_PROGRAMS = ("bwrap", "sandbox-exec", "git", "rg", "chromium", "docker")


def bundle(profile: Profile, environment: Mapping[str, str], report: object = None) -> bytes:
    """Needs no Host, and no sound database. `report` is that of the running Host, if one is."""
    documents = {
        "system.json": _system(profile, environment),
        "host.json": report,
        "database.json": _database(profile),
        "packages.json": dict(sorted((each.name, each.version) for each in distributions() if each.name)),
    }
    texts = {name: json.dumps(content, indent=2, ensure_ascii=False) for name, content in documents.items()}
    for path in log_files(profile):
        with suppress(FileNotFoundError):
            texts[f"logs/{path.name}"] = path.read_text("utf-8", "replace")
    secrets = _secrets(profile)
    # The path comes first, so that the search is for a literal: the logs may be 10 MiB.
    home = re.compile(r"{0}(?<![\w/]{0})(?=/)".format(re.escape(str(Path.home()))))
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in texts.items():
            archive.writestr(name, home.sub("~", without(text, secrets)).encode(errors="replace"))
    return content.getvalue()


def _secrets(profile: Profile) -> frozenset[str]:
    """The log was redacted as it was written, but a key may have been saved only after it was logged."""
    with suppress(Refusal):
        return Secrets(profile.secrets).guarded
    return frozenset()


def _system(profile: Profile, environment: Mapping[str, str]) -> dict[str, object]:
    return {
        "botharness": __version__,
        "python": platform.python_version(),
        "sqlite": apsw.sqlite_lib_version(),
        "platform": platform.platform(),
        "freeBytes": shutil.disk_usage(profile.home).free,
        "programs": [name for name in _PROGRAMS if shutil.which(name, path=environment.get("PATH"))],
        "variablesSet": sorted(variables.read_by_host(environment)),
    }


def _database(profile: Profile) -> dict[str, object]:
    try:
        with closing(open_read_only(profile.database)) as connection:
            db = Reader(connection)
            tables = db.column("SELECT name FROM pragma_table_list WHERE schema = 'main' AND type = 'table' ORDER BY 1")
            return {
                "generation": connection.pragma("user_version"),
                "bytes": connection.pragma("page_count") * connection.pragma("page_size"),
                "rows": {table: db.value(f'SELECT count(*) FROM "{table}"') for table in tables},
            }
    except apsw.Error as error:
        return {"error": type(error).__name__}
