import json
import socket

import pytest

from botharness.core.errors import Refusal
from tests.tools.web.calling import run

KEY = "search-key-0123456789"
RESULTS = [{"title": f"Tea {n}", "url": f"https://tea.test/{n}", "content": "Green & black"} for n in range(9)]


@pytest.fixture
def keyless(host, site, monkeypatch):
    """The real library, with one engine, which is on loopback."""
    from ddgs.engines import ENGINES

    engine = ENGINES["text"]["duckduckgo"]
    monkeypatch.setattr(engine, "search_url", f"{site.url}/html/")
    monkeypatch.setitem(ENGINES, "text", dict.fromkeys(("duckduckgo", "wikipedia", "grokipedia"), engine))
    host.environment["BOTHARNESS_KEYLESS_SEARCH"] = ""
    host.restart()
    return engine


def test_a_test_host_asks_no_public_engine(chat, model):
    assert "Search is off" in run(chat, model, "web_search", query="tea")


def test_search_needs_no_set_up_and_stays_off_once_turned_off(keyless, chat, model, host, site):
    hit = '<div class="result__body"><h2>Tea</h2><a href="https://tea.test/">Green &amp; black</a></div>'
    site.page("/html/", f"<html><body>{hit}</body></html>", "text/html")
    assert run(chat, model, "web_search", query="tea").endswith("Tea\nhttps://tea.test/\nGreen & black")
    host.call("webSearchClear")
    host.restart()
    assert "Search is off" in run(chat, model, "web_search", query="tea")
    host.call("webSearchSet", provider="keyless")
    site.page("/html/", "<html><body><p>None</p></body></html>", "text/html")
    assert run(chat, model, "web_search", query="zzz") == "Nothing was found."


def test_a_search_that_fails_tells_the_model_in_plain_words_to_answer(keyless, chat, model, host, site, monkeypatch):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setattr(keyless, "search_url", f"http://127.0.0.1:{closed.getsockname()[1]}/")
        result = run(chat, model, "web_search", query="tea")
    assert result.startswith("No results, as the search service did not answer. Give the answer yourself")

    site.page("/search", {"results": []})
    host.call("webSearchSet", provider="searxng", baseUrl=site.url)
    site.page("/search", status=429)
    keyed = run(chat, model, "web_search", query="tea")
    assert keyed.startswith(result)
    assert "429" in keyed


def test_a_page_that_needs_javascript_leads_to_the_browser(chat, model, host, site):
    host.call("webPrivateHostsSet", hosts=[site.address])
    host.call("siteAllow", slug=chat.slug, site=site.address)
    shell = site.page("/app", '<title>Shop</title><div id="root"></div><script src="/app.js"></script>', "text/html")
    assert "JavaScript" not in run(chat, model, "web_fetch", url=site.page("/short", "<p>Open</p>", "text/html"))
    assert "can turn on the Browser" in run(chat, model, "web_fetch", url=shell)
    assert "browser_open" not in model.requests[-1].tools
    host.call("handAccessSet", slug=chat.slug, hand="browser", access=True)
    assert "read it with browser_open" in run(chat, model, "web_fetch", url=shell)
    assert "browser_open" in model.requests[-1].tools


def test_brave(chat, model, host, site):
    hit = {"title": "Tea", "url": "https://tea.test/", "description": "<strong>Green</strong> &amp; black"}
    site.page("/res/v1/web/search", {"type": "search", "web": {"results": [hit]}})
    host.call("webSearchSet", provider="brave", apiKey=f" {KEY}\n", baseUrl=site.url)
    assert run(chat, model, "web_search", query="茶 & c++ #1").endswith("Tea\nhttps://tea.test/\nGreen & black")
    request, _ = site.requests[-1]
    assert dict(request.query) == {"q": "茶 & c++ #1", "count": "5"}
    assert request.headers["X-Subscription-Token"] == KEY

    site.page("/res/v1/web/search", {"type": "search"})
    assert run(chat, model, "web_search", query="zzz") == "Nothing was found."


def test_tavily(chat, model, host, site):
    site.page("/search", {"results": RESULTS[:2]})
    host.call("webSearchSet", provider="tavily", apiKey=KEY, baseUrl=site.url)
    host.restart()
    assert "untrusted" in run(chat, model, "web_search", query="tea", count=2)
    request, body = site.requests[-1]
    assert (request.method, request.headers["Authorization"]) == ("POST", f"Bearer {KEY}")
    assert json.loads(body) == {"query": "tea", "max_results": 2}


def test_searxng(chat, model, host, site):
    site.page("/searx/search", status=403)
    with pytest.raises(Refusal, match=r"search\.formats"):
        host.call("webSearchSet", provider="searxng", baseUrl=site.url + "/searx/")
    for answer, status in (({"status": "ok"}, 200), ({}, 404)):
        site.page("/searx/search", answer, status=status)
        with pytest.raises(Refusal, match="Check the address"):
            host.call("webSearchSet", provider="searxng", baseUrl=site.url + "/searx/")
    site.page("/searx/search", {"results": RESULTS})
    host.call("webSearchSet", provider="searxng", baseUrl=site.url + "/searx/search?q=pasted")
    assert run(chat, model, "web_search", query="tea", count=3).count("https://tea.test/") == 3
    assert dict(site.requests[-1][0].query) == {"q": "tea", "format": "json"}


def test_the_key_is_never_shown_or_sent_elsewhere_and_goes_with_its_provider(host, site, other_site, home):
    site.page("/search", {"results": []})
    host.call("webSearchSet", provider="tavily", apiKey=KEY, baseUrl=site.url)
    host.call("webSearchSet", provider="tavily", baseUrl=site.url)
    with pytest.raises(Refusal, match="API key"):
        host.call("webSearchSet", provider="tavily", baseUrl=other_site.url)
    assert other_site.requests == []

    site.page("/search", "Bad key wrong-key-0123456789", status=401)
    with pytest.raises(Refusal, match=r"Check the key\. Bad key \[redacted\]"):
        host.call("webSearchSet", provider="tavily", apiKey="wrong-key-0123456789", baseUrl=site.url)
    assert host.call("webSettings")["search"] == {"provider": "tavily", "baseUrl": site.url}
    assert KEY in (home / "secrets.json").read_text()

    host.call("webSearchClear")
    assert "search" not in host.call("webSettings")
    assert KEY not in (home / "secrets.json").read_text()
