"""The check alone, as a pure function: nothing here opens a socket."""

import random
from ipaddress import IPv4Address, ip_address, ip_network

import pytest

from botharness.core.errors import InvalidInput, Refusal
from botharness.tools.web.addresses import known_addresses, parse_allowance, parse_url, require_reachable, site_of

PRIVATE = """
127.0.0.1 127.1 2130706433 0x7f.1 0177.0.0.1 １２７．０．０．１ 127。0。0。1 127.0.0.1. 0 0.0.0.0 10.1.2.3 172.16.0.1
192.168.1.1 169.254.1.1 100.64.0.1 192.0.0.8 198.18.0.1 224.0.0.1 240.0.0.1 255.255.255.255 168.63.129.16
localhost LOCALHOST. app.localhost [::1] [::] [0:0:0:0:0:0:0:1] [::ffff:127.0.0.1] [::ffff:7f00:1] [::127.0.0.1]
[64:ff9b::10.0.0.1] [64:ff9b:1::1] [2002:7f00:1::] [2001::1] [fe80::1] [fe80::1%25eth0] [fc00::1] [fec0::1] [ff0e::1]
"""


def passes(text, addresses=(), allowed=()):
    url = parse_url(text)
    found = known_addresses(url) or [ip_address(each) for each in addresses]
    assert found
    try:
        require_reachable(url, found, [parse_allowance(each) for each in allowed])
    except Refusal:
        return False
    return True


@pytest.mark.parametrize("host", PRIVATE.split())
def test_a_private_address_is_refused_however_it_is_spelt(host):
    assert not passes(f"http://{host}/")


@pytest.mark.parametrize("host", ["8.8.8.8", "172.32.0.1", "[2606:4700::1]", "[::ffff:8.8.8.8]", "[64:ff9b::8.8.8.8]"])
def test_a_public_address_passes(host):
    assert passes(f"http://{host}/")


def test_every_spelling_of_an_address_is_the_same_address():
    rng = random.Random(4)
    for _ in range(300):
        network = ip_network(rng.choice(["10.0.0.0/8", "127.0.0.0/8", "169.254.0.0/16", "192.168.0.0/16"]))
        address = IPv4Address(network[rng.randrange(network.num_addresses)])
        kept = rng.randrange(4)
        parts = [*address.packed[:kept], int.from_bytes(address.packed[kept:])]
        host = ".".join(rng.choice(["{}", "0x{:x}", "0{:o}"]).format(part) for part in parts)
        assert parse_url(f"http://{host}/").host == str(address)
        assert not passes(f"http://{host}/")


def test_one_private_answer_among_public_ones_refuses_the_name():
    assert passes("https://a.test", ["8.8.8.8"])
    assert not passes("https://a.test", ["8.8.8.8", "10.0.0.1"])


@pytest.mark.parametrize(
    ("allowed", "url", "expected"),
    [
        ("NAS.test", "http://nas.test:5000/", True),
        (" http://nas.test:5000/files ", "http://nas.test:5000/", True),
        ("nas.test:5000", "http://nas.test:5001/", False),
        ("nas.test:443", "http://nas.test:5001/", False),
        ("nas.test:80", "http://nas.test/", True),
        ("nas.test", "http://sub.nas.test/", False),
        ("10.0.0.0/24", "http://nas.test/", True),
        ("10.0.1.0/24", "http://nas.test/", False),
        ("[::1]:3000", "http://[::1]:3000/", True),
    ],
)
def test_an_allowance_covers_what_it_names_and_no_more(allowed, url, expected):
    assert passes(url, ["10.0.0.7"], [allowed]) is expected


@pytest.mark.parametrize(
    "text",
    [
        "file:///etc/hosts",
        "ftp://a.test",
        "http://",
        "",
        "http://a.test@b.test/",
        "http://a.test:99999",
        "a b",
        "[::1]@",
    ],
)
def test_what_is_not_a_web_address_is_refused(text):
    with pytest.raises(InvalidInput, match="not a web address"):
        parse_url(text)


def test_a_site_is_a_host_and_port_with_or_without_www():
    sites = [
        site_of(parse_url(each)) for each in ("http://A.test/x", "www.a.test.", "b.a.test", "a.test:81", "例子.test")
    ]
    assert sites == ["a.test", "a.test", "b.a.test", "a.test:81", "xn--fsqu00a.test"]
