import socket

from playwright.sync_api import expect

from tests.e2e.test_provider_keys import open_settings
from tests.hosts import HostThread


def test_a_failed_download_is_explained_and_search_by_meaning_can_be_turned_off(app, home, model, monkeypatch):
    with socket.socket() as deaf, HostThread(home, model.environment | {"BOTHARNESS_RECALL": ""}) as host:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{deaf.getsockname()[1]}")
        monkeypatch.setenv("HF_HUB_CACHE", str(home / "cache"))
        open_settings(app, host, "Recall")
        app.button("Download now").click()
        expect(app.dialog).to_contain_text("Search by words still works.", timeout=60_000)
        app.page.get_by_role("switch", name="Search by meaning").click()
        expect(app.dialog).to_contain_text("Bots search by words.")
