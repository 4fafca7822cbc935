import re

from playwright.sync_api import expect

from botharness.testing import Chat
from tests.hosts import HostThread
from tests.models.wire import Forever, Refuse, Wire, chat

KEY = "typed-key-0123456789"


def open_settings(app, host, section):
    app.open(Chat(host))
    app.button("Settings").click()
    app.dialog.get_by_text(section, exact=True).first.click()


def test_a_second_providers_key_is_tested_saved_and_removed(app, home, model):
    def answer(request):
        return chat({"content": "OK"}) if KEY in request.headers["authorization"] else Refuse(401, {"error": "Wrong"})

    with Wire() as wire, HostThread(home, model.environment | {"XAI_BASE_URL": wire.url}) as host:
        wire.play(answer)
        open_settings(app, host, "API keys")
        app.page.get_by_label("Provider", exact=True).select_option("xai")
        row, field = app.page.get_by_role("listitem", name="xAI Grok"), app.page.get_by_role("textbox", name="API key")
        field.fill("mistyped")
        field.press("Enter")
        expect(app.page.get_by_role("alert")).to_contain_text("refused the API key")
        expect(row).to_be_hidden()

        field.fill(KEY)
        field.press("Enter")
        row.get_by_role("button", name="Test").click()
        expect(row).to_contain_text("The key works.")
        expect(field).to_be_empty()
        expect(app.page.get_by_role("listitem", name="Compatible server")).to_contain_text("Default model")

        row.get_by_role("button", name="Remove").click()
        row.get_by_role("button", name="Remove key?").click()
        expect(row).to_be_hidden()
    assert KEY not in (home / "secrets.json").read_text()


def test_the_default_model_takes_an_effort_and_a_small_window_is_pointed_out(app, host_without_model):
    host = host_without_model
    with Wire() as wire:
        wire.play(chat({"content": "OK"}))
        wire.pages = {"/v1/models": {}, "/api/ps": {"models": [{"name": "m:latest", "context_length": 4096}]}}
        host.call("modelSet", provider="ollama", model="m", baseUrl=f"{wire.url}/v1")
        open_settings(app, host, "Model")
        app.page.get_by_label("Reasoning effort").select_option("low")
        app.button("Test and save").click()
        expect(app.dialog).to_contain_text("only 4096 tokens")
    assert host.call("modelSettings")["route"]["effort"] == "low"


def test_each_servers_key_is_listed_and_is_promised_only_to_its_own_address(app, host_without_model):
    host = host_without_model
    with Wire() as first, Wire() as second:
        second.play(Refuse(401, {"error": "No key"}))
        host.call("modelSet", provider="compatible", model="m", baseUrl=f"{first.url}/v1", apiKey=KEY)
        host.call("modelKeySet", provider="compatible", baseUrl=f"{second.url}/v1", apiKey=KEY[::-1])
        open_settings(app, host, "API keys")
        rows = [app.page.get_by_role("listitem", name=f"{each.url}/v1") for each in (first, second)]
        expect(rows[0]).to_contain_text("Default model")
        expect(rows[1]).not_to_contain_text("Default model")
        rows[1].get_by_role("button", name="Remove").click()
        rows[1].get_by_role("button", name="Remove key?").click()
        expect(rows[1]).to_be_hidden()
        expect(rows[0]).to_be_visible()

        app.dialog.get_by_role("button", name="Model", exact=True).click()
        address, key = app.page.get_by_label("Server address"), app.page.get_by_label("API key (optional)")
        address.fill(f"{first.url}/v1/")
        expect(key).to_have_accessible_description(re.compile("Leave this empty to keep it"))
        address.fill(f"{second.url}/v1")
        expect(key).to_have_accessible_description(re.compile("will not be sent to this one"))
        address.press("Enter")
        expect(key).to_have_accessible_error_message(re.compile("refused the API key. Check that it is complete"))
        assert "authorization" not in second.requests[-1].headers

        second.play([Forever(b": still here\n\n")])
        key.fill("another")
        expect(app.dialog.get_by_role("alert")).to_be_hidden()
        key.press("Enter")
        app.wait_until(lambda: second.streaming)
        app.button("Cancel").click()
        expect(address).to_be_editable()
        expect(app.dialog.get_by_role("alert")).to_be_hidden()
        assert host.call("modelSettings")["route"]["baseUrl"] == f"{first.url}/v1"
