import pytest

from botharness.core.errors import InvalidInput
from botharness.core.proxies import proxy_for
from tests.models.vendor_fakes import VENDORS, environment
from tests.models.wire import Wire, chat


class Compatible:
    id, key_variable, address_variable, suffix = "deepseek", "DEEPSEEK_API_KEY", "DEEPSEEK_BASE_URL", "/v1"

    @staticmethod
    def answer(text):
        return chat({"content": text})


@pytest.mark.parametrize("vendor", [Compatible, *VENDORS], ids=lambda vendor: vendor.id)
def test_requests_go_through_the_proxy_but_never_for_loopback(vendor, wire, asker, monkeypatch):
    monkeypatch.setenv("ALL_PROXY", f"socks5{wire.url[4:]}")  # As desktop proxy apps set, beside HTTP_PROXY.
    wire.play(vendor.answer("Direct"))
    with Wire() as proxy:
        proxy.play(vendor.answer("Proxied"))
        variables = {"HTTP_PROXY": proxy.url.replace("//", "//me:secret@")}
        assert asker(**environment(vendor, "http://models.invalid"), **variables)().text == "Proxied"
        assert proxy.requests[0].url.startswith("http://models.invalid/")
        assert proxy.requests[0].headers["proxy-authorization"] == "Basic bWU6c2VjcmV0"
        assert asker(**environment(vendor, wire.url), **variables)().text == "Direct"


@pytest.mark.parametrize(
    ("url", "variables", "proxy"),
    [
        ("https://api.example", {"HTTP_PROXY": "http://a"}, None),
        ("https://api.example", {"https_proxy": "b:3128", "ALL_PROXY": "socks5://a"}, "http://b:3128"),
        ("https://api.example", {"ALL_PROXY": "http://a", "NO_PROXY": "ample, pi.example"}, "http://a"),
        ("https://api.example", {"ALL_PROXY": "http://a", "NO_PROXY": "x, .Example"}, None),
        ("https://api.example", {"ALL_PROXY": "http://a", "no_proxy": "*"}, None),
        ("http://box.example:8000", {"ALL_PROXY": "http://a", "NO_PROXY": "box.example:8000"}, None),
        ("http://192.0.2.7:8000", {"ALL_PROXY": "http://a", "NO_PROXY": "192.0.2.0/24"}, None),
        ("wss://api.example", {"HTTPS_PROXY": "http://a", "HTTP_PROXY": "http://b"}, "http://a"),
        ("http://localhost:8000", {"ALL_PROXY": "socks5://a"}, None),
        ("http://[::1]:8000", {"ALL_PROXY": "http://a"}, None),
    ],
)
def test_the_variables_are_read_as_other_programs_read_them(url, variables, proxy):
    assert proxy_for(url, variables) == proxy


@pytest.mark.parametrize("proxy", ["socks5://a", "http://a:port", "http://"])
def test_a_proxy_that_cannot_be_used_is_not_silently_passed_by(proxy):
    with pytest.raises(InvalidInput, match="HTTPS_PROXY"):
        proxy_for("https://api.example", {"ALL_PROXY": proxy})
