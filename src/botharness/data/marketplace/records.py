"""What a catalog answers with, on the bridge and between a Host and a shared catalog."""

from typing import Annotated, Literal

from msgspec import Meta

from botharness.core.clock import Timestamp
from botharness.core.errors import Refusal
from botharness.core.events import Broadcast
from botharness.core.records import Record

TOPIC = "botharness-bot"

#: GitHub's node id, which outlives a rename or a transfer.
ListingId = Annotated[str, Meta(pattern=r"^[\w=+/-]{1,200}\Z")]
#: It goes into request paths, so "." and ".." are not names.
FullName = Annotated[str, Meta(pattern=r"^[A-Za-z0-9_-]{1,100}/(?!\.\.?\Z)[A-Za-z0-9_.-]{1,100}\Z")]
WebUrl = Annotated[str, Meta(pattern=r"^https?://", max_length=2000)]
PastedUrl = Annotated[str, Meta(max_length=2000)]
Query = Annotated[str, Meta(max_length=200)]
Reason = Annotated[str, Meta(max_length=1000)]
Sort = Literal["stars", "updated"]


class Listing(Record, frozen=True):
    id: ListingId
    repository: FullName
    url: WebUrl
    #: From `.botharness/bot.json`, or else the repository's own.
    name: str
    roles: list[str]
    description: str
    topics: list[str]
    stars: int
    updated_at: Timestamp


class Listings(Record, frozen=True):
    listings: list[Listing]
    next_cursor: str | None = None


class ListingDetail(Record, frozen=True):
    listing: Listing
    #: Markdown as its author wrote it. Empty if there is none, and absent if it could not be fetched yet.
    readme: str | None = None
    readme_url: WebUrl | None = None


class Commit(Record, frozen=True):
    sha: str
    subject: str
    author: str
    at: str | None


class InstallPreview(Record, frozen=True):
    listing: Listing
    git_url: str
    commit: Commit


class CatalogState(Record, frozen=True):
    #: Whether this is a shared catalog, which takes reports and updates itself.
    shared: bool
    updating: bool = False
    updated_at: Timestamp | None = None
    #: Why the last update did not finish.
    problem: str | None = None


class CatalogChanged(Broadcast, frozen=True):
    """The Marketplace's listings or its state have changed."""

    topic = "marketplace/changed"


class Unavailable(Refusal):
    def __init__(self, message: str, **params: object) -> None:
        super().__init__("marketplace-unavailable", message, **params)
