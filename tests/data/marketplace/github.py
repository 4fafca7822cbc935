"""GitHub on loopback: the documented REST and GraphQL calls that a catalog makes, and real Git repositories."""

import itertools
import re
import ssl
import subprocess
from collections import Counter
from contextlib import ExitStack, asynccontextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pygit2
from aiohttp import web

from botharness.core.background import in_background
from tests.agent.memory.support import commit, git

TOKEN = "github_pat_0123456789abcdef"
#: Calls without a token and with one, and the seconds after which they are counted afresh.
LIMITS = {"core": (60, 5000, 3600), "search": (10, 30, 60), "graphql": (0, 5000, 3600)}
#: The fields of GraphQL's Repository, and what REST calls them.
FIELDS = {
    "id": "node_id",
    "nameWithOwner": "full_name",
    "url": "html_url",
    "isPrivate": "private",
    "description": "description",
    "stargazerCount": "stargazers_count",
    "createdAt": "created_at",
    "pushedAt": "pushed_at",
}


@dataclass(eq=False)
class Repository:
    id: str
    name: str
    created: datetime
    pushed: datetime
    description: str | None = None
    stars: int = 0
    topics: list[str] = field(default_factory=lambda: ["botharness-bot"])
    private: bool = False
    #: Search knows of a repository only some time after a change.
    indexed: bool = True
    former_names: list[str] = field(default_factory=list)
    folder: Path | None = None


def _iso(moment):
    return f"{moment:%Y-%m-%dT%H:%M:%SZ}"


class FakeGitHub:
    def __init__(self, folder, clock):
        self.repositories = []
        self.calls = []
        #: Answers for the coming API calls, each in place of the real one.
        self.faults = []
        self.down = False
        self.graphql_error = None
        self.used = Counter()
        self.over_limit = 0
        self.tokens_at_raw = 0
        self._folder, self._clock = folder, clock
        self._ids = itertools.count(1)
        self._running = ExitStack()

    def __enter__(self):
        (self._folder / "served").mkdir(parents=True)
        request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=127.0.0.1"
        request += " -addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out certificate.pem"
        subprocess.run(["openssl", *request.split()], cwd=self._folder, check=True, capture_output=True)
        self.url, self.web_url = self._running.enter_context(in_background(self._serving()))
        self.environment = {
            "BOTHARNESS_GITHUB_API_URL": f"{self.url}/api",
            "BOTHARNESS_GITHUB_RAW_URL": f"{self.url}/raw",
            "GIT_SSL_CAINFO": str(self._folder / "certificate.pem"),
        }
        return self

    def __exit__(self, *_):
        self._running.close()

    def add(self, name, files=None, **fields):
        number = next(self._ids)
        created = datetime(2026, 1, 1, tzinfo=UTC) + timedelta(hours=number)
        repository = Repository(f"R_kgDO{number:06}", name, created, created, **fields)
        self.repositories.append(repository)
        if files:
            repository.folder = self._folder / repository.id
            git(self._folder, "init", "--initial-branch=main", repository.folder)
            link = self._folder / "served" / f"{name}.git"
            link.parent.mkdir(exist_ok=True)
            link.symlink_to(repository.folder / ".git")
            self.push(repository, files, "Start")
            repository.pushed = created
        return repository

    def push(self, repository, files, message="Change"):
        sha = commit(repository.folder, files, message)
        git(repository.folder, "update-server-info")
        repository.pushed = self._clock.now()
        return sha

    def count(self, kind):
        return sum(path.startswith(kind) for path in self.calls)

    @asynccontextmanager
    async def _serving(self):
        @web.middleware
        async def gate(request, handler):
            self.calls.append(request.path)
            if self.down:
                request.transport.abort()
                return web.Response()
            return await (self._metered(request, handler) if request.path.startswith("/api/") else handler(request))

        app = web.Application(middlewares=[gate])
        app.router.add_get("/api/search/repositories", self._search)
        app.router.add_get("/api/repos/{name:[^/]+/[^/]+}", self._repository)
        app.router.add_get("/api/repos/{name:[^/]+/[^/]+}/commits", self._commits)
        app.router.add_post("/api/graphql", self._graphql)
        app.router.add_get("/raw/{name:[^/]+/[^/]+}/HEAD/{path:.+}", self._raw)
        app.router.add_get("/{path:.+}", self._git)
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        tls.load_cert_chain(self._folder / "certificate.pem", self._folder / "key.pem")
        runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.01)
        await runner.setup()
        try:
            for context in (None, tls):
                await web.TCPSite(runner, "127.0.0.1", 0, ssl_context=context).start()
            yield [
                f"{scheme}://127.0.0.1:{at[1]}" for scheme, at in zip(("http", "https"), runner.addresses, strict=True)
            ]
        finally:
            await runner.cleanup()

    async def _metered(self, request, handler):
        authorization = request.headers.get("Authorization")
        if self.faults:
            return self.faults.pop(0)
        if authorization not in (None, f"Bearer {TOKEN}"):
            return web.json_response({"message": "Bad credentials"}, status=401)
        resource = next((name for name in LIMITS if request.path.startswith(f"/api/{name}")), "core")
        limit, period = LIMITS[resource][bool(authorization)], LIMITS[resource][2]
        reset = (int(self._clock.now().timestamp()) // period + 1) * period
        self.used[key := (resource, reset)] += 1
        if self.used[key] > limit:
            self.over_limit += 1
            response = web.json_response({"message": "API rate limit exceeded for 127.0.0.1."}, status=403)
        else:
            response = await handler(request)
        response.headers["x-ratelimit-remaining"] = str(max(0, limit - self.used[key]))
        response.headers["x-ratelimit-reset"] = str(reset)
        return response

    def _named(self, request):
        """A token also opens its owner's private repositories."""
        name = request.match_info["name"].lower()
        visible = [each for each in self.repositories if not each.private or "Authorization" in request.headers]
        current = (each for each in visible if each.name.lower() == name)
        return next(itertools.chain(current, (each for each in visible if name in each.former_names)), None)

    def _json(self, repository):
        return {
            "node_id": repository.id,
            "full_name": repository.name,
            "html_url": f"{self.web_url}/{repository.name}",
            "private": repository.private,
            "description": repository.description,
            "stargazers_count": repository.stars,
            "created_at": _iso(repository.created),
            "pushed_at": _iso(repository.pushed),
            "topics": repository.topics,
        }

    async def _search(self, request):
        qualifiers = dict(each.split(":", 1) for each in request.query["q"].split())
        start, end = map(datetime.fromisoformat, qualifiers["created"].split(".."))
        size, page = min(100, int(request.query.get("per_page", 30))), int(request.query.get("page", 1))
        if (page - 1) * size >= 1000:
            return web.json_response({"message": "Only the first 1000 search results are available"}, status=422)
        sees_private = "Authorization" in request.headers and qualifiers.get("is") != "public"
        found = [
            each
            for each in self.repositories
            if each.indexed and qualifiers["topic"] in each.topics and start <= each.created <= end
            if sees_private or not each.private
        ]
        items = [self._json(each) for each in found[(page - 1) * size : page * size]]
        return web.json_response({"total_count": len(found), "incomplete_results": False, "items": items})

    async def _repository(self, request):
        if not (repository := self._named(request)):
            return web.json_response({"message": "Not Found"}, status=404)
        if repository.name.lower() != request.match_info["name"].lower():
            return web.Response(status=301, headers={"Location": f"/api/repos/{repository.name}"})
        return web.json_response(self._json(repository))

    async def _commits(self, request):
        if not (folder := self._named(request).folder):
            return web.json_response({"message": "Git Repository is empty."}, status=409)
        head = pygit2.Repository(folder).head.peel(pygit2.Commit)
        who = {"name": head.author.name, "date": _iso(datetime.fromtimestamp(head.commit_time, UTC))}
        return web.json_response(
            [{"sha": str(head.id), "commit": {"message": head.message, "author": who, "committer": who}}]
        )

    async def _graphql(self, request):
        body = await request.json()
        ids, by_id = body["variables"]["ids"], {each.id: each for each in self.repositories}
        if len(ids) > 100:
            return web.json_response({"errors": [{"type": "ARGUMENT_LIMIT", "message": "Too many node ids."}]})
        if self.graphql_error:
            return web.json_response({"data": {"nodes": [None] * len(ids)}, "errors": [self.graphql_error]})
        selection = re.search(r"on Repository \{(.*?)repositoryTopics\(first: \d+\)", body["query"], re.DOTALL)[1]
        asked = [(alias or name, FIELDS[name]) for alias, name in re.findall(r"(?:(\w+): )?(\w+)", selection)]

        def node(repository):
            topics = {"nodes": [{"topic": {"name": topic}} for topic in repository.topics]}
            return {alias: self._json(repository)[name] for alias, name in asked} | {"repositoryTopics": topics}

        errors = [{"type": "NOT_FOUND", "message": f"Could not resolve {each}"} for each in ids if each not in by_id]
        nodes = [node(by_id[each]) if each in by_id else None for each in ids]
        return web.json_response({"data": {"nodes": nodes}} | ({"errors": errors} if errors else {}))

    async def _raw(self, request):
        self.tokens_at_raw += "Authorization" in request.headers
        repository = self._named(request)
        if repository and repository.folder:
            tree = pygit2.Repository(repository.folder).head.peel(pygit2.Tree)
            if request.match_info["path"] in tree:
                return web.Response(body=tree[request.match_info["path"]].data)
        return web.Response(status=404, text="404: Not Found")

    async def _git(self, request):
        """Git's plain-file protocol."""
        return web.FileResponse(self._folder / "served" / request.match_info["path"])
