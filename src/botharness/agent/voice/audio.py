"""Audio files to samples and back, with FFmpeg's libraries. Runs in a child."""

from io import BytesIO

import av
import numpy as np
from numpy.typing import NDArray

from botharness.agent.voice.settings import LONGEST_MINUTES
from botharness.engine.files.opening import open_regular

Samples = NDArray[np.float32]

RATE = 16_000
#: FFmpeg goes by content, and would follow a playlist to other files and addresses.
_ONLY_AUDIO = {"format_whitelist": "aac,amr,flac,matroska,mov,mp3,ogg,wav", "protocol_whitelist": "none"}


class Unreadable(Exception):
    pass


class TooLong(Exception):
    pass


def decode(path: str) -> Samples:
    """One channel, at `RATE`."""
    resampler, pieces, length = av.AudioResampler("flt", "mono", RATE), [], 0
    try:
        with open_regular(path) as file, av.open(file, "r", options=_ONLY_AUDIO, metadata_errors="ignore") as container:
            for frame in container.decode(audio=0):
                for piece in resampler.resample(frame):
                    pieces.append(piece.to_ndarray()[0])
                    length += piece.samples
                if length > LONGEST_MINUTES * 60 * RATE:
                    raise TooLong
        pieces += [piece.to_ndarray()[0] for piece in resampler.resample(None)]
        return np.concatenate(pieces).astype(np.float32, copy=False)
    except (av.FFmpegError, IndexError, OSError, ValueError) as error:
        raise Unreadable from error


def as_mp3(samples: Samples, rate: int) -> bytes:
    """The one format that every browser and chat app plays."""
    file = BytesIO()
    with av.open(file, "w", "mp3") as container:
        stream = container.add_stream("mp3", rate, layout="mono", bit_rate=48_000)
        frame = av.AudioFrame.from_ndarray(samples[None], "flt", "mono")
        frame.rate = rate
        container.mux([*stream.encode(frame), *stream.encode(None)])
    return file.getvalue()
