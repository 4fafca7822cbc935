"""The child process that turns texts into vectors. Its first request fetches and loads the model."""

import logging
from collections.abc import Callable
from typing import TYPE_CHECKING

from botharness.core.child_program import Progress, serve

if TYPE_CHECKING:
    from botharness.agent.recall.encoder import Encoder

#: Vectors of different models cannot be compared. A new one needs a migration that empties the tables of vectors.
REPOSITORY, COMMIT = "ibm-granite/granite-embedding-107m-multilingual", "d6cffd338414d6a1c1f5decfad5fec62eebc90d5"
_SIZES = {"config.json": 697, "tokenizer.json": 9_081_382, "model.safetensors": 214_000_232}


def _load(report: Callable[[Progress], None]) -> "Encoder":
    from botharness.models import downloads

    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    folder = downloads.folder_with(REPOSITORY, COMMIT, _SIZES, lambda done, total: report(Progress(done, total)))

    from botharness.agent.recall.encoder import Encoder

    return Encoder(folder)


def main() -> None:
    encoder: Encoder | None = None

    def vectors(texts: list[str], report: Callable[[Progress], None]) -> list[bytes]:
        nonlocal encoder
        encoder = encoder or _load(report)
        return [encoder.vector(text) for text in texts]

    serve(list[str], vectors)


if __name__ == "__main__":
    main()
