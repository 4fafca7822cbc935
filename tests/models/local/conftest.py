import os
from pathlib import Path

import pytest

from tests.downloads import gguf_model
from tests.models.local.fake_hub import FakeHub


@pytest.fixture(scope="session")
def gguf():
    """A real model, however small."""
    own = os.environ.get("BOTHARNESS_TEST_GGUF")
    return Path(own).absolute() if own else gguf_model("HuggingFaceTB/SmolLM2-135M-Instruct")


@pytest.fixture(autouse=True)
def hub(tmp_path, monkeypatch):
    """Every child in these tests sees this hub and an empty cache, never the real ones."""
    for name in [name for name in os.environ if name.startswith("HF_")]:
        monkeypatch.delenv(name)
    with FakeHub(cache=tmp_path / "hf" / "hub") as hub:
        monkeypatch.setenv("HF_ENDPOINT", hub.url)
        monkeypatch.setenv("HF_HOME", str(hub.cache.parent))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield hub
