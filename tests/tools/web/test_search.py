import json

import pytest

from botharness.core.errors import Refusal
from tests.tools.web.calling import run

KEY = "search-key-0123456789"
RESULTS = [{"title": f"Tea {n}", "url": f"https://tea.test/{n}", "content": "Green & black"} for n in range(9)]


def test_without_a_provider_it_says_that_search_is_off(chat, model):
    assert "Search is off" in run(chat, model, "web_search", query="tea")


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
