import asyncio
import gzip
import json

import pytest

from botharness.testing import Chat, wait_for
from tests.hosts import HostThread
from tests.support import decide, under
from tests.tools.web.calling import error_of, run, start

ARTICLE = """<html><head><title>Tides</title><script>track()</script></head><body>
<nav><a href="/">Home</a> <a href="/shop">Shop now</a></nav>
<article><h1>Why tides turn</h1>
<p>The Moon pulls the sea into two bulges, and the Earth turns beneath them, so most coasts see two tides a day.</p>
<p>When the Sun pulls along the same line the range is greatest, and when it pulls across it the range is least.</p>
<p>Local times differ by harbour, so look at the <a href="/tables">tide tables</a> before you set out to sea.</p>
</article><footer>Cookie settings</footer></body></html>"""


@pytest.fixture
def fetch(chat, model, site):
    """For a Bot with free web access, to whom the site's own address is allowed."""
    chat.host.call("webPrivateHostsSet", hosts=[site.address])
    chat.host.call("webAccessSet", slug=chat.slug, free=True)
    return lambda url: run(chat, model, "web_fetch", url=url)


def test_a_page_comes_back_as_its_readable_text_marked_untrusted(fetch, site):
    result = fetch(site.page("/tides", ARTICLE, "text/html"))
    assert "untrusted" in result.splitlines()[0]
    assert "# Why tides turn" in result
    assert f"[tide tables]({site.url}/tables)" in result
    assert not any(noise in result for noise in ("track()", "Shop now", "Cookie", "<p>"))


def test_a_page_laid_out_in_a_table_keeps_its_code_its_data_and_its_links(fetch, site):
    page = """<base href="/v2/"><table><tr><td><h1>API</h1><pre>def f():\n  a_b * 2</pre>
    <table><tr><th>Name<th>Size<tr><td><a href="x.html">x</a><td><a href="http://[bad">1</a></table></table>"""
    result = fetch(site.page("/", page, "text/html"))
    assert "# API\n\n```\ndef f():\n  a_b * 2\n```" in result
    assert f"| [x]({site.url}/v2/x.html) | " in result


@pytest.mark.parametrize(
    ("body", "content_type", "expected"),
    [
        ('<html><meta charset="gb2312"><p>朱镕基的讲话</p></html>'.encode("gbk"), "text/html", "朱镕基的讲话"),
        ("日本語の文".encode("shift_jis"), "text/plain; charset=Shift_JIS", "日本語の文"),
        ("“café”".encode("cp1252"), "text/plain; charset=iso-8859-1", "“café”"),
        ("摘要,金额\n房租,3200".encode("gbk"), "text/csv", "房租,3200"),
        ("naïve".encode("utf-16"), "text/csv", "naïve"),
        ('{"名": 1}'.encode(), "application/vnd.api+json", '{"名": 1}'),
        (b"<p>Only a fragment</p>", "text/html", "Only a fragment"),
        (b"", "text/html", "There is no text.]"),
    ],
)
def test_text_is_read_in_its_own_charset(fetch, site, body, content_type, expected):
    assert fetch(site.page("/", body, content_type)).endswith(expected)


def test_a_pdf_is_read_unless_it_is_too_large_to_have_come_whole(fetch, site):
    pdf = b"""%PDF-1.4
1 0 obj <</Type /Catalog /Pages 2 0 R>> endobj
2 0 obj <</Type /Pages /Kids [3 0 R] /Count 1>> endobj
3 0 obj <</Type /Page /Parent 2 0 R /MediaBox [0 0 200 50] /Contents 4 0 R>> endobj
4 0 obj <</Length 39>> stream
BT /F1 9 Tf 9 9 Td (Spring tides) Tj ET
endstream endobj
trailer <</Root 1 0 R>>"""
    assert "Spring tides" in fetch(site.page("/paper", pdf, "application/pdf"))
    assert "over 5 MiB" in fetch(site.page("/book", pdf + bytes(5 << 20), "application/pdf"))


def test_failures_are_results_that_name_the_cause(fetch, site):
    assert "status 404" in fetch(site.url + "/missing")
    assert "application/zip" in fetch(site.page("/a.zip", b"PK", "application/zip"))
    assert error_of(fetch(site.page("/loop", status=302, Location="/loop"))) == "too-many-redirects"
    assert error_of(fetch(site.page("/file", status=302, Location="file:///etc/hosts"))) == "invalid-input"
    assert error_of(fetch("https://unknown.invalid/")) == "unreachable"


def test_the_size_limit_counts_bytes_after_decompression(fetch, site, home):
    body = gzip.compress(b"a" * (60 << 20), 1)
    assert fetch(site.page("/big", body, **{"Content-Encoding": "gzip"})).startswith("[Only its first 5 MiB")
    assert 5 << 20 < max(file.stat().st_size for file in under(home, "*.txt")) < (5 << 20) + 500


def test_a_site_that_never_finishes_times_out(fetch, chat, model, site, clock):
    site.pages["/slow"] = lambda _: asyncio.Future()
    results = start(chat, model, "web_fetch", url=site.url + "/slow")
    wait_for(lambda: site.requests)
    clock.advance(30)
    assert error_of(wait_for(lambda: results)[0]) == "timeout"


def test_loopback_is_refused_by_default_and_no_card_is_posted(chat, model, site):
    for host in ("127.0.0.1", "localhost", "2130706433"):
        assert error_of(run(chat, model, "web_fetch", url=f"http://{host}:{site.port}/")) == "private-address"
    assert site.requests == []
    assert chat.host.call("decisionsPending", slug=chat.slug)["decisions"] == []


def test_a_name_is_checked_after_dns_and_so_is_each_redirect(fetch, site, other_site):
    named = f"http://inside.test:{other_site.port}/"
    assert error_of(fetch(named)) == "private-address"
    for target in (named, other_site.url):
        assert error_of(fetch(site.page("/away", status=307, Location=target))) == "private-address"
    assert other_site.requests == []


def test_it_connects_to_the_address_that_was_checked(fetch, host, site, lookups):
    host.call("webPrivateHostsSet", hosts=["wiki.test"])
    site.page("/", "Hello")
    assert fetch(f"http://wiki.test:{site.port}/").endswith("Hello")
    assert lookups == ["wiki.test"]
    assert site.requests[0][0].host == f"wiki.test:{site.port}"


def test_nothing_leaves_until_the_human_allows_the_site(chat, model, host, site, other_site, lookups):
    host.call("webPrivateHostsSet", hosts=["127.0.0.1"])
    site.page("/a", "First page")
    site.page("/b", "Second page")
    url = f"http://wiki.test:{site.port}"
    assert json.loads(run(chat, model, "web_fetch", url=url + "/a?q=1"))["status"] == "pending"
    assert lookups == site.requests == []

    assert decide(chat, "allowed-always-all")["detail"] == url + "/a?q=1"
    wait_for(lambda: "First page" in model.requests[-1].text)
    chat.wait_until_idle()
    assert run(chat, model, "web_fetch", url=url + "/b").endswith("Second page")

    site.page("/out", status=302, Location=other_site.page("/", "Elsewhere"))
    assert error_of(run(chat, model, "web_fetch", url=url + "/out")) == "other-site"
    assert "pending" in run(chat, model, "web_fetch", url=other_site.url)
    assert "pending" in run(Chat(host, "Nova"), model, "web_fetch", url=url + "/b")
    assert other_site.requests == []

    host.call("webAccessSet", slug=chat.slug, free=True)
    assert run(chat, model, "web_fetch", url=url + "/out").endswith("Elsewhere")


def test_a_proxy_is_asked_for_the_checked_address_and_never_for_a_name(home, model, site, other_site):
    proxy = f"http://me:proxy-password@{other_site.address}"
    with HostThread(home, model.environment | {"HTTPS_PROXY": proxy, "HTTP_PROXY": proxy}) as host:
        chat = Chat(host)
        host.call("webAccessSet", slug=chat.slug, free=True)
        assert error_of(run(chat, model, "web_fetch", url=f"https://wiki.test:{site.port}/")) == "private-address"
        host.call("webPrivateHostsSet", hosts=["127.0.0.1"])
        assert run(chat, model, "web_fetch", url=site.page("/", "Direct")).endswith("Direct")
        result = run(chat, model, "web_fetch", url=f"https://wiki.test:{site.port}/")
    assert "the proxy answered 404" in result
    assert "proxy-password" not in result
    assert [(request.method, request.raw_path) for request, _ in other_site.requests] == [("CONNECT", site.address)]
