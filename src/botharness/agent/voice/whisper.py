"""Whisper on CTranslate2, in the child. `faster-whisper` does the same, but needs an older `tokenizers` than ours."""

import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import ctranslate2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from tokenizers import Tokenizer

from botharness.agent.voice.audio import RATE, Samples

_WINDOW, _HOP, _FFT, _BANDS = 30 * RATE, 160, 400, 80
#: A long recording is cut at the quietest fifth of a second in the last third of each window.
_PAUSE, _PAUSES_TRIED = RATE // 5, 50
#: The model invents words for silence and for steady noise. Speech rises well above its own quiet moments.
_QUIETEST_PEAK, _LEAST_RISE, _MOMENT = 0.003, 1.5, RATE // 20
#: The thresholds of the Whisper paper: for a window without speech, and for text that goes round in circles.
_NO_SPEECH, _UNSURE, _REPETITIVE = 0.6, -1.0, 2.4
#: Text for it to carry on from. Otherwise it writes Chinese without punctuation, and often in traditional characters.
_LEAD_INS = {"<|zh|>": "以下是普通话的句子。"}


class Whisper:
    def __init__(self, folder: Path) -> None:
        self._model = ctranslate2.models.Whisper(str(folder), compute_type="int8", intra_threads=2)
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json")).compile()
        self._filters = _mel_filters()

    def transcribe(self, samples: Samples) -> str:
        heard = (self._words_in(each) for each in _windows(samples) if _may_be_speech(each))
        return "".join(heard).strip()

    def _words_in(self, window: Samples) -> str:
        encoded = self._model.encode(ctranslate2.StorageView.from_array(self._spectrogram(window)))
        language = self._model.detect_language(encoded)[0][0][0]
        lead_in = f"<|startofprev|>{_LEAD_INS[language]}" if language in _LEAD_INS else ""
        prompt = f"{lead_in}<|startoftranscript|>{language}<|transcribe|><|notimestamps|>"
        words = self._generate(encoded, prompt)
        if len(words.encode()) > _REPETITIVE * len(zlib.compress(words.encode())):
            return self._generate(encoded, prompt, no_repeat_ngram_size=4)
        return words

    def _generate(self, encoded: Any, prompt: str, **options: int) -> str:
        ids = list(self._tokenizer.encode(prompt, add_special_tokens=False, padding=None, truncation=None).ids)
        (result,) = self._model.generate(encoded, [ids], return_scores=True, return_no_speech_prob=True, **options)
        if result.no_speech_prob > _NO_SPEECH and result.scores[0] < _UNSURE:
            return ""
        return str(self._tokenizer.decode(result.sequences_ids[0], skip_special_tokens=True))

    def _spectrogram(self, window: Samples) -> Samples:
        padded = np.pad(np.pad(window, (0, _WINDOW - len(window))), _FFT // 2, "reflect")
        frames = sliding_window_view(padded, _FFT)[::_HOP][:-1] * np.hanning(_FFT + 1)[:-1]
        levels = np.log10((self._filters @ (np.abs(np.fft.rfft(frames)) ** 2).T).clip(1e-10))
        return np.ascontiguousarray((levels.clip(levels.max() - 8)[None] + 4) / 4, np.float32)


def _may_be_speech(window: Samples) -> bool:
    if len(window) < _MOMENT or np.abs(window).max() < _QUIETEST_PEAK:
        return False
    loudness = sliding_window_view(window, _MOMENT)[::_MOMENT].std(axis=1)
    return bool(loudness.max() > _LEAST_RISE * np.percentile(loudness, 10))


def _windows(samples: Samples) -> Iterator[Samples]:
    while len(samples) > _WINDOW:
        start = _WINDOW - _PAUSE * _PAUSES_TRIED
        loudness = np.square(samples[start:_WINDOW]).reshape(_PAUSES_TRIED, _PAUSE).sum(axis=1)
        cut = start + int(loudness.argmin()) * _PAUSE + _PAUSE // 2
        yield samples[:cut]
        samples = samples[cut:]
    yield samples


def _mel_filters() -> Samples:
    """Triangles of equal area on Slaney's scale, which is linear up to 1 kHz, at 15 mels, and then logarithmic."""
    step = np.log(6.4) / 27
    mels = np.linspace(0, 15 + np.log(RATE / 2 / 1000) / step, _BANDS + 2)
    edges = np.where(mels < 15, mels * 1000 / 15, 1000 * np.exp(step * (mels - 15)))
    frequencies = np.fft.rfftfreq(_FFT, 1 / RATE)
    triangles = sliding_window_view(edges, 3)
    return np.array([np.interp(frequencies, each, (0, 2 / (each[2] - each[0]), 0)) for each in triangles], np.float32)
