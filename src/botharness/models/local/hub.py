"""Finds a repository's model in the Hugging Face cache, or downloads it there. Runs in the child."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import httpx2
from huggingface_hub import HfApi, constants, errors

from botharness.core.sentences import Sentence
from botharness.models.downloads import LISTING_TIMEOUT_SECONDS, download
from botharness.models.local.protocol import Downloading, ModelUnavailable
from botharness.models.local.spec import Repository, choose


def fetch(repository: Repository, report: Callable[[Downloading], None]) -> Path:
    """The model's file, or its first part. A cached model is used without a word to the network."""
    try:
        return _cached(repository) or _download(repository, report)
    except errors.GatedRepoError as error:
        raise ModelUnavailable(
            Sentence(
                "{id} is gated. Accept its terms on Hugging Face, then set HF_TOKEN and restart.", id=repository.id
            )
        ) from error
    except (errors.RepositoryNotFoundError, errors.HFValidationError) as error:
        raise ModelUnavailable(
            Sentence(
                "Hugging Face has no repository {id}. Check the name; for a private one, set HF_TOKEN.",
                id=repository.id,
            )
        ) from error
    except errors.HfHubHTTPError as error:
        raise ModelUnavailable(
            Sentence(
                "{endpoint} answered {status_code} for {id}. Try again later, or choose another model.",
                endpoint=constants.ENDPOINT,
                status_code=error.response.status_code,
                id=repository.id,
            )
        ) from error
    except (httpx2.TransportError, errors.OfflineModeIsEnabled, errors.LocalEntryNotFoundError) as error:
        raise ModelUnavailable(
            Sentence(
                "{id} is not downloaded yet, and {endpoint} cannot be reached ({cause}). Check the connection, or set "
                "HF_ENDPOINT to a mirror.",
                id=repository.id,
                endpoint=constants.ENDPOINT,
                cause=error,
            )
        ) from error
    except (OSError, RuntimeError, errors.XetDownloadError) as error:
        raise ModelUnavailable(
            Sentence(
                "{id} could not be downloaded to {hf_hub_cache} ({cause}). Check the free space there, or set HF_HOME "
                "to another folder, and try again.",
                id=repository.id,
                hf_hub_cache=constants.HF_HUB_CACHE,
                cause=error,
            )
        ) from error


def _cached(repository: Repository) -> Path | None:
    # Every snapshot counts: a new commit to the repository is no reason to download gigabytes again.
    folder = Path(constants.HF_HUB_CACHE, f"models--{repository.id.replace('/', '--')}")
    for snapshot in sorted(folder.glob("snapshots/*")):
        files = [file.relative_to(snapshot).as_posix() for file in snapshot.rglob("*") if file.is_file()]
        with suppress(ModelUnavailable):
            return snapshot / choose(repository, files)[0]
    return None


def _download(repository: Repository, report: Callable[[Downloading], None]) -> Path:
    api = HfApi(library_name="botharness")
    # Unlike the tree listing, this call takes a timeout and does not retry, so being offline is told at once.
    info = api.model_info(repository.id, files_metadata=True, timeout=LISTING_TIMEOUT_SECONDS)
    sizes = {file.rfilename: file.size or 0 for file in info.siblings or ()}
    parts = choose(repository, sizes)
    return download(repository.id, {part: sizes[part] for part in parts}, lambda *done: report(Downloading(*done)))[0]
