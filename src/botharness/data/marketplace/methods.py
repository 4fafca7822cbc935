from typing import Annotated

from msgspec import Meta

from botharness.bots.identity.directory import Directory, OneBot
from botharness.bots.identity.methods import DisplayName
from botharness.bots.identity.registry import Registry
from botharness.core.method import method
from botharness.core.text import shorten
from botharness.data.marketplace.market import Marketplace
from botharness.data.marketplace.records import (
    CatalogState,
    InstallPreview,
    ListingDetail,
    ListingId,
    Listings,
    PastedUrl,
    Query,
    Reason,
    Sort,
)


@method
async def marketplace_open(marketplace: Marketplace, /, force: bool = False) -> CatalogState:
    """Starts an update from GitHub if the last is over an hour old, or with `force`. It goes on in the background."""
    catalog = (await marketplace.shop()).catalog
    await catalog.open(force=force)
    return await catalog.state()


@method
async def marketplace_state(marketplace: Marketplace, /) -> CatalogState:
    """How fresh the listings are."""
    return await (await marketplace.shop()).catalog.state()


@method
async def marketplace_list(
    marketplace: Marketplace, /, query: Query = "", sort: Sort = "stars", cursor: str | None = None
) -> Listings:
    """A page of listings. With a `query`, the best 200 matches in names, descriptions and READMEs instead."""
    return await (await marketplace.shop()).catalog.listings(query, sort, cursor)


@method
async def marketplace_get(marketplace: Marketplace, /, id: ListingId) -> ListingDetail:
    """A listing with its README, which is a stranger's text."""
    return await (await marketplace.shop()).catalog.detail(id)


@method
async def marketplace_add(marketplace: Marketplace, /, url: PastedUrl) -> ListingDetail:
    """Lists a public GitHub repository at once, if it carries the topic `botharness-bot`."""
    return await (await marketplace.shop()).catalog.add(url)


@method
async def marketplace_report(marketplace: Marketplace, /, id: ListingId, reason: Reason = "") -> None:
    """Reports a listing to the shared catalog."""
    await (await marketplace.shop()).catalog.report(id, reason)


@method
async def marketplace_preview(marketplace: Marketplace, /, id: ListingId) -> InstallPreview:
    """What Install would clone: the address and the latest commit, as GitHub has them now."""
    return await (await marketplace.shop()).preview(id)


@method
async def marketplace_install(
    marketplace: Marketplace,
    registry: Registry,
    directory: Directory,
    /,
    id: ListingId,
    commit: Annotated[str, Meta(min_length=1)],
    display_name: DisplayName = "",
) -> OneBot:
    """Creates a Bot, with no Grants, whose Memory is a clone. `git-changed` if its latest commit is not `commit`."""
    preview = await (await marketplace.shop()).preview(id)
    description = shorten(preview.listing.description, 2000)
    return directory.one(await registry.create_from_git(preview.git_url, display_name, [], description, commit=commit))
