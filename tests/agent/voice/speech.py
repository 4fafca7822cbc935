"""Recordings for tests, and a server that transcribes as OpenAI's does."""

import asyncio
import shutil
import subprocess
import threading
from contextlib import asynccontextmanager, contextmanager
from io import BytesIO
from pathlib import Path
from types import SimpleNamespace

import av
import numpy as np
import pytest
from aiohttp import web

from botharness.agent.voice import audio
from botharness.core.background import in_background

#: Each syllable of Mandarin, as a person spoke it, in a folder named in Zhuyin.
_SYLLABLES = Path("/usr/share/gcin-voice/ogg")
_FORMATS = {"ogg": ("ogg", "libopus"), "webm": ("webm", "libopus"), "m4a": ("ipod", "aac"), "mp3": ("mp3", "mp3")}
MEETING_ZHUYIN, MEETING = "ㄑㄧㄥ3 ㄊㄧ2 ㄒㄧㄥ3 ㄨㄛ3 ㄇㄧㄥ2 ㄊㄧㄢ ㄕㄤ4 ㄨ3 ㄎㄞ ㄏㄨㄟ4", "请提醒我明天上午开会"
GARDEN = "Please water the garden tomorrow morning."


def english(words, path):
    """Also leaves it at `path`, as a WAV file."""
    if not shutil.which("espeak-ng"):
        pytest.skip("espeak-ng is not on PATH")
    subprocess.run(["espeak-ng", "-s", "140", "-w", path, words], check=True)
    return audio.decode(str(path))


def mandarin(zhuyin):
    if not _SYLLABLES.is_dir():
        pytest.skip("gcin-voice is not installed")
    return np.concatenate([audio.decode(str(_SYLLABLES / each / "3.ogg")) for each in zhuyin.split()])


def encoded(samples, suffix):
    file, (kind, codec) = BytesIO(), _FORMATS[suffix]
    with av.open(file, "w", kind) as container:
        stream = container.add_stream(codec, 48_000, layout="mono", bit_rate=48_000)
        frame = av.AudioFrame.from_ndarray(samples[None], "flt", "mono")
        frame.rate, frame.pts = audio.RATE, 0
        container.mux([*stream.encode(frame), *stream.encode(None)])
    return file.getvalue()


@contextmanager
def provider(host):
    """Chosen as the Host's transcriber. It hears a file's bytes as its words, and answers while `open` is set."""
    server = SimpleNamespace(requests=[], status=200, open=threading.Event())
    server.open.set()

    async def transcribe(request):
        form = await request.post()
        server.requests.append((form["model"], form["file"].filename))
        while not server.open.is_set():  # noqa: ASYNC110
            await asyncio.sleep(0.01)
        return web.json_response({"text": form["file"].file.read().decode()}, status=server.status)

    @asynccontextmanager
    async def serving():
        app = web.Application()
        app.router.add_post("/v1/audio/transcriptions", transcribe)
        runner = web.AppRunner(app, handler_cancellation=True, shutdown_timeout=0.01)
        await runner.setup()
        await web.TCPSite(runner, "127.0.0.1", 0).start()
        yield f"http://127.0.0.1:{runner.addresses[0][1]}/v1"
        await runner.cleanup()

    with in_background(serving()) as url:
        host.call("voiceSet", provider="compatible", baseUrl=url)
        yield server
