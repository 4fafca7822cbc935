from botharness.core.database import Database
from botharness.core.errors import Refusal
from botharness.core.method import method, method_named
from botharness.core.records import Record
from botharness.core.secrets import Secrets
from botharness.core.transaction import Reader
from botharness.tools.workers import store
from botharness.tools.workers.fleet import Fleet, connect
from botharness.tools.workers.limits import Description
from botharness.tools.workers.server import PATIENCE, Login, Patience, Server, described


class WorkerSettings(Record, frozen=True):
    has_api_key: bool
    server: Server | None = None


class WorkerView(Record, frozen=True):
    name: str
    #: These count what this Host has given it. Commands past its capacity are waiting.
    assignments: int
    commands: int
    jobs: int
    #: Absent if it does not answer.
    description: Description | None = None


class Workers(Record, frozen=True):
    workers: list[WorkerView]


@method
def worker_settings(db: Reader, secrets: Secrets, /) -> WorkerSettings:
    """The Temporal server through which workers are reached, without its keys."""
    server = store.SERVER.get(db)
    return WorkerSettings(bool(server and secrets.get(store.secret_names(server)[0])), server)


@method
async def worker_server_set(
    db: Database,
    secrets: Secrets,
    /,
    address: str,
    namespace: str = "default",
    tls: bool | None = None,
    api_key: str | None = None,
    ca_certificate: str = "",
    client_certificate: str = "",
    client_key: str | None = None,
    patience_seconds: Patience = PATIENCE,
) -> None:
    """Connects to a Temporal server, and chooses it if that works. By default TLS is on, except for loopback.

    A key that is left out stays as it is saved for the same address. An empty one is removed.
    """
    tls = True if api_key and tls is None else tls
    server = described(address, namespace, tls, ca_certificate, client_certificate, patience_seconds)
    names = store.secret_names(server)
    given = (api_key, client_key if server.client_certificate else client_key or "")
    keys = [(secrets.get(name) or "" if key is None else key).strip() for name, key in zip(names, given, strict=True)]
    for key in keys:
        secrets.guard(key)
    try:
        await connect(Login(server, *keys))
    except Refusal as refusal:
        raise Refusal(refusal.code, secrets.redact(refusal.sentence)) from refusal
    for name, key in zip(names, keys, strict=True):
        await (secrets.save(name, key) if key else secrets.remove(name))
    await _choose(db, secrets, server)


@method
async def worker_server_clear(db: Database, secrets: Secrets, /) -> None:
    """Stops using workers, and deletes the server's keys. Grants on workers stay, and cannot be used meanwhile."""
    await _choose(db, secrets, None)


@method_named("workers")
async def list_workers(db: Database, fleet: Fleet, /) -> Workers:
    """The workers that Temporal has heard from in the last five minutes, each asked whether it is still there."""
    roll = await fleet.roll() if db.read(store.SERVER.get) else {}
    working, load = db.read(store.working), fleet.load
    return Workers([WorkerView(name, working[name], load[name, False], load[name, True], roll[name]) for name in roll])


async def _choose(db: Database, secrets: Secrets, server: Server | None) -> None:
    previous = await db.write(store.set_server, server)
    if previous and previous.address != (server and server.address):
        for name in store.secret_names(previous):
            await secrets.remove(name)
