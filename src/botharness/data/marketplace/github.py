"""GitHub's REST and GraphQL APIs, within their rate limits."""

import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import Any, TypeVar

import aiohttp
import msgspec
from yarl import URL

from botharness.core.clock import Clock
from botharness.core.sentences import Sentence, joined
from botharness.core.text import one_line, shorten
from botharness.data.marketplace.records import TOPIC, Commit, FullName, ListingId, Unavailable, WebUrl
from botharness.data.marketplace.transfer import Answer, Http

T = TypeVar("T")

#: The most that a page of a search holds, and that one `nodes` query takes.
BATCH = 100
#: A search gives no result past this one.
SEARCH_DEPTH = 1000
#: What GitHub asks for when it limits a client without saying for how long.
_UNSTATED_WAIT = timedelta(minutes=1)
_NODES = """
query ($ids: [ID!]!) {
  nodes(ids: $ids) {
    ... on Repository {
      node_id: id  full_name: nameWithOwner  html_url: url  private: isPrivate  description
      stargazers_count: stargazerCount  created_at: createdAt  pushed_at: pushedAt
      repositoryTopics(first: 20) { nodes { topic { name } } }
    }
  }
}
"""


class Repository(msgspec.Struct, frozen=True):
    node_id: ListingId
    full_name: FullName
    html_url: WebUrl
    private: bool
    description: str | None
    stargazers_count: int
    created_at: datetime
    pushed_at: datetime | None
    topics: list[str] = []

    @property
    def consents(self) -> bool:
        return not self.private and TOPIC in self.topics


class Found(msgspec.Struct, frozen=True):
    total_count: int
    items: list[Repository]


class _Signature(msgspec.Struct, frozen=True):
    name: str = ""
    date: str | None = None


class _CommitBody(msgspec.Struct, frozen=True):
    message: str
    author: _Signature | None = None
    committer: _Signature | None = None


class _Commit(msgspec.Struct, frozen=True):
    sha: str
    commit: _CommitBody


class _Nodes(msgspec.Struct, frozen=True):
    data: dict[str, list[dict[str, Any] | None]] | None = None
    errors: list[dict[str, Any]] = []


class RateLimited(Unavailable):
    def __init__(self, seconds: float, *, has_token: bool) -> None:
        self.seconds = seconds
        self._advice = "" if has_token else Sentence("Setting GITHUB_TOKEN raises the limit.")
        super().__init__(self.sentence_with(seconds))

    def sentence_with(self, seconds_left: float) -> str:
        minutes = math.ceil(seconds_left / 60)
        used_up = Sentence("GitHub's rate limit is used up for the next {minutes} min.", minutes=minutes)
        return joined([used_up, self._advice])


class GitHub:
    def __init__(self, http: Http, environment: Mapping[str, str], clock: Clock) -> None:
        self._http = http
        self._clock = clock
        self._api = URL(environment.get("BOTHARNESS_GITHUB_API_URL") or "https://api.github.com")
        self._raw = URL(environment.get("BOTHARNESS_GITHUB_RAW_URL") or "https://raw.githubusercontent.com")
        self.token = environment.get("GITHUB_TOKEN", "").strip()
        self._held_until: dict[str, datetime] = {}

    async def search(self, created_from: datetime, created_to: datetime, page: int) -> Found:
        created = f"{created_from:%Y-%m-%dT%H:%M:%SZ}..{created_to:%Y-%m-%dT%H:%M:%SZ}"
        query = {"q": f"topic:{TOPIC} is:public fork:true created:{created}", "per_page": str(BATCH), "page": str(page)}
        return _decoded(await self._call("search", self._api / "search/repositories" % query), Found)

    async def repository(self, full_name: FullName) -> Repository | None:
        """Follows a rename. None if it is gone, private, or taken down."""
        answer = await self._call("core", self._api / "repos" / full_name)
        return None if answer.status in (404, 451) else _decoded(answer, Repository)

    async def repositories(self, ids: Sequence[ListingId]) -> list[Repository]:
        """Those that still exist, of up to `BATCH`. GraphQL needs a token."""
        answer = await self._call("graphql", self._api / "graphql", {"query": _NODES, "variables": {"ids": ids}})
        result = _decoded(answer, _Nodes)
        # A node is null after any error, and only this one says that the repository is gone.
        fault = next((error for error in result.errors if error.get("type") != "NOT_FOUND"), None)
        if fault or not result.data:
            self._require_quota("graphql")
            raise Unavailable("GitHub could not answer: {get}", get=(fault or {}).get("message", "it gave no reason"))
        return [
            msgspec.convert(
                node | {"topics": [each["topic"]["name"] for each in node["repositoryTopics"]["nodes"]]}, Repository
            )
            for node in result.data["nodes"]
            if node
        ]

    async def latest_commit(self, full_name: FullName) -> Commit | None:
        """Of the default branch. None for an empty repository."""
        answer = await self._call("core", self._api / "repos" / full_name / "commits" % {"per_page": 1})
        if answer.status == 409 or not (commits := _decoded(answer, list[_Commit])):
            return None
        sha, body = commits[0].sha, commits[0].commit
        subject = shorten(one_line(body.message.partition("\n")[0]), 200)
        return Commit(sha, subject, (body.author or _Signature()).name, (body.committer or _Signature()).date)

    async def file(self, full_name: FullName, path: str, limit: int) -> Answer | None:
        """From the default branch, at no cost to the API's limit, which without a token is 60 calls an hour."""
        self._require_quota("raw")
        answer = await self._http.request("GitHub", self._raw / full_name / "HEAD" / path, limit=limit)
        self._note_limit("raw", answer)
        if answer.status in (404, 451):
            return None
        _require_success(answer)
        return answer

    async def _call(self, resource: str, url: URL, body: object = None) -> Answer:
        self._require_quota(resource)
        headers = {"Accept": "application/vnd.github+json", "X-GitHub-Api-Version": "2022-11-28"}
        if self.token:
            headers[aiohttp.hdrs.AUTHORIZATION] = f"Bearer {self.token}"
        answer = await self._http.request("GitHub", url, body, headers=headers)
        self._note_limit(resource, answer)
        return answer

    def _note_limit(self, resource: str, answer: Answer) -> None:
        """The last call that a limit allows already says when the next one may be made."""
        now, until = self._clock.now(), None
        refused = answer.status == 429 or (answer.status == 403 and b"rate limit" in answer.body.lower())
        with suppress(KeyError, ValueError, OverflowError):
            if "retry-after" in answer.headers:
                until = now + timedelta(seconds=int(answer.headers["retry-after"]))
            elif answer.headers["x-ratelimit-remaining"] == "0":
                until = datetime.fromtimestamp(int(answer.headers["x-ratelimit-reset"]), UTC)
        if refused and (until is None or until <= now):
            until = now + _UNSTATED_WAIT
        if until:
            self._held_until[resource] = until
        if refused:
            self._require_quota(resource)

    def _require_quota(self, resource: str) -> None:
        now = self._clock.now()
        if (left := (self._held_until.get(resource, now) - now).total_seconds()) > 0:
            raise RateLimited(left, has_token=bool(self.token))


def _require_success(answer: Answer) -> None:
    if answer.status == 401:
        raise Unavailable("GitHub refused the token in GITHUB_TOKEN. Replace it, or unset it.")
    if answer.status != 200:
        raise Unavailable("GitHub answered with status {status}. Try again later.", status=answer.status)


def _decoded(answer: Answer, kind: type[T]) -> T:
    _require_success(answer)
    return answer.decoded(kind)
