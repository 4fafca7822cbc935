import pytest
from playwright.sync_api import expect

from botharness.testing import Gate, call, fail, send, sleep, wait_for
from tests.models import subscriptions
from tests.models.local.fake_hub import MIB, FakeHub
from tests.models.vendor_fakes import KEY, Responses
from tests.models.wire import Wire


def fill_in_local_server(app, model):
    app.page.get_by_role("radio", name="Local server").click()
    app.page.get_by_label("Provider", exact=True).select_option("compatible")
    app.page.get_by_label("Server address").fill(model.base_url)
    app.button("List models").click()
    app.page.get_by_label("Found 1 model").select_option("scripted")


def test_from_first_run_to_a_finished_assignment(app, host_without_model, model, tmp_path):
    host, folder = host_without_model, tmp_path / "reports"
    folder.mkdir()
    app.sign_in(host)
    fill_in_local_server(app, model)
    assert model.requests == []
    app.button("Test and continue").click()
    expect(app.composer).to_be_focused()

    app.button("Grant a folder").click()
    app.type_folder(tmp_path)
    app.button("Open").click()
    app.button("reports").click()
    app.button("Grant this folder").click()
    expect(app.button("Connect a chat app")).to_be_visible()
    (bot,) = host.call("list")["bots"]
    (grant,) = host.call("grants", slug=bot["slug"])["grants"]

    work = Gate()

    def script(request):
        if request.is_assignment and request.results:
            return call("report_to_orchestrator", state="completed", summary="Wrote summary.md")
        if request.is_assignment:
            return work + call("write", path="summary.md", content="All is well.")
        if "Wrote summary.md" in request.input:
            return send("The summary is ready.")
        if "Please summarise" in request.input:
            return call("create_assignment", purpose="Summarise the quarter", grant_id=grant["id"]) + send("On it.")
        return send("Still here.") if "Are you there" in request.input else sleep()

    model.script = script
    app.say("Please summarise the quarter.")
    assignment = app.details.get_by_role("listitem").filter(has_text="Summarise the quarter")
    expect(assignment).to_contain_text("Working")
    expect(app.message("On it.")).to_be_visible()
    app.say("Are you there?")
    expect(app.message("Still here.")).to_be_visible()

    work.open()
    expect(app.message("The summary is ready.")).to_be_visible()
    expect(assignment).to_contain_text("Completed")
    expect(assignment).to_contain_text("Wrote summary.md")
    assert (folder / "summary.md").read_text() == "All is well."

    expect(app.setting("Access", "Folders")).to_contain_text(str(folder))
    app.button("Revoke reports").click()
    expect(app.main.get_by_text("can reach none of your files")).to_be_visible()


def test_a_message_sent_before_a_model_is_set_is_answered_once_one_is(app, host_without_model, model):
    model.script = lambda request: send("Here now.") if "Anyone?" in request.input else send("OK")
    app.sign_in(host_without_model)
    app.button("Set up later").click()
    app.say("Anyone?")
    expect(app.message("Anyone?")).to_have_attribute("data-status", "committed")
    app.page.reload()

    app.button("Choose a model").click()
    fill_in_local_server(app, model)
    app.button("Test and save").click()
    expect(app.dialog).to_contain_text("The model answered in")
    app.button("Close").click()
    expect(app.bodies).to_have_text(["Anyone?", "Here now."])
    expect(app.page.get_by_text("No model is set.")).to_be_hidden()


def test_a_model_that_fails_its_test_is_not_saved(app, host_without_model, model):
    model.play(fail(401, "That key is wrong"))
    app.sign_in(host_without_model)
    fill_in_local_server(app, model)
    app.button("Test and continue").click()
    expect(app.page.get_by_role("alert")).to_contain_text("That key is wrong")
    assert "route" not in host_without_model.call("modelSettings")


@pytest.fixture
def hub(tmp_path, monkeypatch):
    with FakeHub(cache=tmp_path / "hf" / "hub") as hub:
        monkeypatch.setenv("HF_ENDPOINT", hub.url)
        monkeypatch.setenv("HF_HUB_CACHE", str(hub.cache))
        monkeypatch.setenv("HF_HOME", str(hub.cache.parent))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield hub


def test_the_built_in_model_downloads_only_when_asked_and_shows_its_progress(hub, app, host_without_model):
    hub.repositories["acme/tiny"] = {"tiny-Q4_K_M.gguf": b"x" * 20 * MIB}
    hub.flowing.clear()
    app.sign_in(host_without_model)
    app.page.get_by_role("radio", name="Built-in model").click()
    app.page.get_by_label("Model", exact=True).fill("acme/tiny")
    assert hub.requests == []
    app.button("Download and start").click()
    expect(app.page.get_by_role("progressbar", name="Downloading the model")).to_be_visible()
    expect(app.page.get_by_text("/ 21 MB")).to_be_visible()
    hub.flowing.set()
    expect(app.page.get_by_role("alert")).to_contain_text("could not be loaded")


def test_a_subscription_is_signed_in_to_with_a_code(app, host_without_model, monkeypatch):
    with subscriptions.vendors(monkeypatch) as site:
        app.sign_in(host_without_model)
        app.page.get_by_role("radio", name="Subscription").click()
        app.button("Sign in to ChatGPT").click()
        expect(app.page.get_by_text("TEA-42")).to_be_visible()
        subscriptions.approve(site)
        expect(app.page.get_by_text("You are signed in.")).to_be_visible()


def test_a_cloud_account_takes_an_endpoint_and_a_key(app, host_without_model):
    app.sign_in(host_without_model)
    app.page.get_by_role("radio", name="Cloud account").click()
    app.page.get_by_label("Provider", exact=True).select_option("azure")
    with Wire() as wire:
        wire.play(Responses.answer("OK"))
        app.page.get_by_label("Endpoint", exact=True).fill(wire.url)
        app.page.get_by_label("API key", exact=True).fill(KEY)
        app.page.get_by_label("Model", exact=True).fill("gpt-6.2-sol")
        app.button("Test and continue").click()
        route = wait_for(lambda: host_without_model.call("modelSettings").get("route"), seconds=60)
    assert (route["provider"], route["baseUrl"]) == ("azure", f"{wire.url}/openai/v1")
