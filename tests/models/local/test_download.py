"""The real hub client and a real child, against a hub on loopback."""

import asyncio
import time

from tests.models.local.fake_hub import MIB
from tests.models.local.support import local_server, on_uvloop, refusal, until


@on_uvloop
async def test_a_model_is_downloaded_once_and_then_runs_offline(hub, gguf):
    hub.repositories["acme/tiny"] = {"mmproj-Q8_0.gguf": b"x", "t-F16.gguf": b"x", "t-Q8_0.gguf": gguf.read_bytes()}
    async with local_server() as (server, seen):
        await server.endpoint("acme/tiny")
        assert [status.phase for status in seen[-3:]] == ["downloading", "loading", "ready"]
        assert hub.downloads == ["t-Q8_0.gguf"]

    hub.go_offline()
    async with local_server() as (server, seen):
        await server.endpoint("acme/tiny")
        assert [status.phase for status in seen] == ["loading", "ready"]


@on_uvloop
async def test_progress_counts_the_bytes_of_every_part_a_few_times_a_second(hub):
    parts = {f"t-Q4_K_M-0000{n}-of-00002.gguf": bytes([n]) * 40 * MIB for n in (1, 2)}
    hub.repositories["acme/split"] = parts
    hub.seconds_per_mib = 0.015
    async with local_server() as (server, seen):
        started = time.monotonic()
        message = await refusal(server, "acme/split")
        seconds = time.monotonic() - started

    assert hub.downloads == list(parts)
    assert "00001-of-00002.gguf could not be loaded" in message
    progress = [status for status in seen if status.phase == "downloading"]
    done = [status.done_bytes for status in progress]
    assert {status.total_bytes for status in progress} == {80 * MIB}
    assert done == sorted(done)
    assert (done[0], done[-1]) == (0, 80 * MIB)
    assert 4 <= len(done) <= 2 + 4 * seconds


@on_uvloop
async def test_each_reason_for_not_downloading_is_named(hub):
    hub.repositories["acme/weights"] = {"model.safetensors": b"x", "mmproj-F16.gguf": b"x"}
    hub.repositories["acme/gated"] = {"t-Q4_K_M.gguf": b"x"}
    hub.gated.add("acme/gated")
    async with local_server() as (server, _):
        assert "has no repository acme/unknown" in await refusal(server, "acme/unknown")
        assert "has no GGUF model" in await refusal(server, "acme/weights")
        assert "acme/gated:FILE: t-Q4_K_M.gguf" in await refusal(server, "acme/gated:Q8_0")
        assert "is gated" in await refusal(server, "acme/gated")
    assert hub.downloads == []


@on_uvloop
async def test_offline_with_no_cached_copy(hub, monkeypatch):
    hub.go_offline()
    async with local_server() as (server, _):
        assert f"not downloaded yet, and {hub.url} cannot be reached" in await refusal(server, "acme/tiny")
        monkeypatch.setenv("HF_HUB_OFFLINE", "1")
        assert "HF_HUB_OFFLINE" in await refusal(server, "acme/tiny")


@on_uvloop
async def test_a_cache_that_cannot_be_written_is_named(hub):
    hub.repositories["acme/tiny"] = {"t.gguf": b"x"}
    hub.cache.parent.mkdir()
    hub.cache.touch()
    async with local_server() as (server, _):
        assert f"could not be downloaded to {hub.cache}" in await refusal(server, "acme/tiny")


@on_uvloop
async def test_closing_mid_download_releases_the_caller_and_leaves_no_partial_file(hub):
    hub.repositories["acme/tiny"] = {"t.gguf": bytes(2 * MIB)}
    hub.flowing.clear()
    async with local_server() as (server, _):
        waiting = asyncio.create_task(server.endpoint("acme/tiny"))
        await until(lambda: hub.downloads and list(hub.cache.rglob("*.incomplete")))
        await server.close()
        (error,) = await asyncio.gather(waiting, return_exceptions=True)
        assert "stopped or replaced" in error.message
        assert server.status.phase == "off"
    assert not list(hub.cache.rglob("*.incomplete"))
