"""Where a managed browser runs, and how it is started there."""

import shutil
from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import ClassVar

from botharness.core.errors import Refusal
from botharness.core.extras import require_extra
from botharness.core.sentences import Sentence
from botharness.tools.browser.rules import NOWHERE

_PROGRAMS = (
    "google-chrome",
    "google-chrome-stable",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "microsoft-edge",
    "/Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge",
    "chromium",
    "chromium-browser",
    "/Applications/Chromium.app/Contents/MacOS/Chromium",
)
#: For a new profile's `Default/Preferences`. The password manager would keep what is typed, and ask Google about it.
#: The spelling checker would fetch a dictionary from Google.
PREFERENCES = b"""{
    "credentials_enable_service": false,
    "profile": {"password_manager_leak_detection": false},
    "autofill": {"credit_card_enabled": false, "profile_enabled": false},
    "browser": {"enable_spellchecking": false},
    "spellcheck": {"dictionaries": [], "dictionary": ""},
    "translate": {"enabled": false}
}"""


class Place(ABC):
    """A base class for a service that runs a browser somewhere else. Each one is a choice in Settings."""

    name: ClassVar[str]

    @abstractmethod
    async def start(self, profile: str, proxy_port: int) -> str:
        """Starts that profile's browser, and returns its CDP address. Raises `Refusal` if it cannot.

        Its only way to the network must be the SOCKS5 proxy on the Host's 127.0.0.1 at `proxy_port`: see `switches`.
        """

    @abstractmethod
    async def stop(self, profile: str) -> None:
        """Keeps the profile's data."""

    @abstractmethod
    async def erase(self, profile: str) -> None:
        """Deletes a stopped profile's data, if there is any."""


def switches(proxy_port: int) -> list[str]:
    """For a browser that finds the proxy on its own 127.0.0.1."""
    return [
        f"--proxy-server=socks5://127.0.0.1:{proxy_port}",
        # Without these, loopback, DNS prefetching, QUIC and WebRTC would each go round the proxy.
        "--proxy-bypass-list=<-loopback>",
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
        "--disable-quic",
        "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
        "--webrtc-ip-handling-policy=disable_non_proxied_udp",
        "--disable-background-networking",
        # That switch leaves these calls home, one of which describes each form that is seen.
        f"--autofill-server-url=https://{NOWHERE}/",
        f"--component-updater=url-source=https://{NOWHERE}/",
        f"--gaia-url=https://{NOWHERE}/",
        f"--gcm-checkin-url=https://{NOWHERE}/",
    ]


def find_program(environment: Mapping[str, str]) -> str:
    """Raises `Refusal` with what to install. Nothing is ever downloaded."""
    require_extra("browser", "playwright", Sentence("The Browser"))
    chosen = environment.get("BOTHARNESS_BROWSER")
    for name in (chosen,) if chosen else _PROGRAMS:
        if path := shutil.which(name, path=environment.get("PATH")):
            return path
    if chosen:
        raise Refusal("no-browser", "BOTHARNESS_BROWSER names {chosen}, which is not a program.", chosen=chosen)
    raise Refusal("no-browser", "No Chrome, Edge or Chromium is installed. Install one, or set BOTHARNESS_BROWSER.")
