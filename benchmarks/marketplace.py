"""The Marketplace's calls on a small and a large catalog: `uv run python -m benchmarks.marketplace`."""

import asyncio
import random
from datetime import UTC, datetime
from itertools import accumulate

from benchmarks.kit import (
    ms,
    scratch,
    table,
    timed,
)
from botharness.core.clock import SystemClock
from botharness.data.marketplace import store
from botharness.data.marketplace.catalog import database_at
from botharness.data.marketplace.github import Repository
from botharness.data.marketplace.records import TOPIC
from tests.hosts import HostProcess

SIZES, README_WORDS, ROUNDS = (100, 10_000), 600, 20
WORDS = [f"word{number}x" for number in range(20_000)]
ZIPF = list(accumulate(1 / rank for rank in range(1, len(WORDS) + 1)))


def fill(tx, count):
    chance, now = random.Random(1), datetime.now(UTC)
    for number in range(count):
        name, readme = f"owner/bot{number}", " ".join(chance.choices(WORDS, cum_weights=ZIPF, k=README_WORDS))
        url, stars = f"https://example.invalid/{name}", chance.randrange(500)
        store.put(tx, [Repository(f"R_{number}", name, url, False, readme[:100], stars, now, now, [TOPIC])])
        store.put_files(tx, f"R_{number}", store.Files(None, [], "README.md", readme))


async def write_catalog(home, count):
    async with database_at(home / "marketplace.db", SystemClock()) as db:
        await db.write(fill, count)


def measure(count):
    """None of these calls contacts GitHub."""

    def taken(method, rounds=ROUNDS, **args):
        return ms(timed(lambda: host.call(method, **args), rounds).median)

    with scratch() as home:
        asyncio.run(write_catalog(home, count))
        with HostProcess(home, {}) as host:
            first, cursor = taken("marketplaceState", rounds=1), None
            while following := host.call("marketplaceList", cursor=cursor).get("nextCursor"):
                cursor = following
            return {
                "First call after a start": first,
                "First page": taken("marketplaceList"),
                "Last page": taken("marketplaceList", cursor=cursor),
                "Search for a rare word": taken("marketplaceList", query=WORDS[5000]),
                "Search for a word in every README": taken("marketplaceList", query=WORDS[0]),
                "One listing with its README": taken("marketplaceGet", id="R_7"),
            }


if __name__ == "__main__":
    small, large = map(measure, SIZES)
    table(
        ["Call", *(f"{count:,} listings" for count in SIZES)], zip(small, small.values(), large.values(), strict=True)
    )
