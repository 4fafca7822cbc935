"""Fetches files into the Hugging Face cache, and tells how far it is. Import this only in a child process."""

import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from huggingface_hub import HfApi, try_to_load_from_cache
from huggingface_hub.utils.tqdm import tqdm

PROGRESS_INTERVAL_SECONDS = 0.25
LISTING_TIMEOUT_SECONDS = 20

#: Gets the bytes done, and the total.
Report = Callable[[int, int], None]


def folder_with(repository: str, commit: str, sizes: Mapping[str, int], report: Report) -> Path:
    """Where these files of one commit are. If they are in the cache, the network is not used."""
    cached = [try_to_load_from_cache(repository, name, revision=commit) for name in sizes]
    if all(isinstance(each, str) for each in cached):
        return Path(str(cached[0])).parent
    # Unlike a download, this call does not retry, so being offline is told at once.
    HfApi(library_name="botharness").model_info(repository, timeout=LISTING_TIMEOUT_SECONDS)
    return download(repository, sizes, report, commit)[0].parent


def download(repository: str, sizes: Mapping[str, int], report: Report, commit: str | None = None) -> list[Path]:
    api, paths = HfApi(library_name="botharness"), []
    done, total = 0, sum(sizes.values())
    report(done, total)
    for name, size in sizes.items():
        bar = _progress_bar(report, before=done, total=total)
        paths.append(Path(api.hf_hub_download(repository, name, revision=commit, tqdm_class=bar)))
        done += size
    report(total, total)
    return paths


def _progress_bar(report: Report, *, before: int, total: int) -> type[tqdm]:
    """The hub client tells of progress only by driving a tqdm class. This one reports and draws nothing."""
    furthest, reported_at = 0, time.monotonic()

    class Bar(tqdm):
        def __init__(self, **options: Any) -> None:
            super().__init__(**options | {"disable": True})  # type: ignore[no-untyped-call]

        def update(self, n: int = 1) -> None:
            nonlocal furthest, reported_at
            self.n += n
            # A Xet download drives two bars for one file: bytes received, and bytes written.
            furthest = max(furthest, self.n)
            if time.monotonic() - reported_at >= PROGRESS_INTERVAL_SECONDS:
                reported_at = time.monotonic()
                report(min(before + furthest, total), total)

    return Bar
