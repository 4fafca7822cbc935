"""The child process that reads a text aloud, with Piper. It fetches each voice when that is first needed."""

import logging
import re
from functools import lru_cache

import numpy as np
from piper import PiperVoice

from botharness.agent.voice import audio
from botharness.core.child_program import serve
from botharness.models import downloads

_REPOSITORY = "rhasspy/piper-voices"
_ENGLISH = "en/en_US/ljspeech/medium/en_US-ljspeech-medium"
_CHINESE = "zh/zh_CN/huayan/medium/zh_CN-huayan-medium"
_PAUSE_SECONDS = 0.25


@lru_cache(1)
def _load(voice: str) -> PiperVoice:
    sizes = {f"{voice}.onnx": 63_500_000, f"{voice}.onnx.json": 5000}
    folder = downloads.folder_with(_REPOSITORY, "main", sizes, lambda done, total: None)
    return PiperVoice.load(folder / f"{voice.rpartition('/')[2]}.onnx")


def _as_mp3(text: str) -> bytes:
    is_chinese = len(re.findall("[\u4e00-\u9fff]", text)) > len(re.findall("[A-Za-z]+", text))
    voice = _load(_CHINESE if is_chinese else _ENGLISH)
    pause = np.zeros(int(voice.config.sample_rate * _PAUSE_SECONDS), np.float32)
    # Markdown's marks would be read out by name.
    sentences = voice.synthesize(re.sub(r"[*_`#|>]+", " ", text))
    pieces = [piece for sentence in sentences for piece in (sentence.audio_float_array, pause)]
    return audio.as_mp3(np.concatenate([pause, *pieces], dtype=np.float32), voice.config.sample_rate)


if __name__ == "__main__":
    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    serve(str, lambda text, _: _as_mp3(text))
