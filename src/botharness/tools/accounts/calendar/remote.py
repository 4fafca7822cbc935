"""The few requests of CalDAV (RFC 4791) that it takes, and the download of an iCalendar link."""

import asyncio
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager, suppress
from datetime import UTC, datetime
from typing import NamedTuple
from xml.etree.ElementTree import Element, ParseError, fromstring

import aiohttp
from yarl import URL

from botharness.core.connection_faults import cause_without_text
from botharness.core.errors import InvalidInput, Refusal
from botharness.core.proxies import proxy_for
from botharness.core.text import label
from botharness.engine.sessions.calls import OUTCOME_UNKNOWN
from botharness.tools.accounts.logins import SECONDS, Login, is_loopback, tls_context
from botharness.tools.web import transfer

_MAX_BYTES = 25 * 1024 * 1024
_MAX_REDIRECTS = 5
_NAMES = {"d": "DAV:", "c": "urn:ietf:params:xml:ns:caldav"}
_XMLNS = " ".join(f'xmlns:{prefix}="{name}"' for prefix, name in _NAMES.items())
_QUERY = f"""<c:calendar-query {_XMLNS}><d:prop><d:getetag/><c:calendar-data/></d:prop><c:filter>
<c:comp-filter name="VCALENDAR"><c:comp-filter name="VEVENT">
<c:time-range start="{{:%Y%m%dT%H%M%SZ}}" end="{{:%Y%m%dT%H%M%SZ}}"/>
</c:comp-filter></c:comp-filter></c:filter></c:calendar-query>"""


class Calendar(NamedTuple):
    name: str
    url: URL
    writable: bool


class File(NamedTuple):
    """On a CalDAV server it holds one event, with its exceptions. A link's holds them all."""

    calendar: Calendar
    url: URL
    etag: str | None
    content: bytes


class _Answer(NamedTuple):
    url: URL
    status: int
    body: bytes


def parse_url(text: str) -> URL:
    text = text.strip()
    with suppress(ValueError, IndexError):
        url = URL(text if "://" in text else f"https://{text}")
        url = url.with_scheme("https") if url.scheme in ("webcal", "webcals") else url
        if url.scheme in ("http", "https") and url.host and url.port and not url.user:
            return url
    raise InvalidInput("A calendar's address starts with https:// or webcal://, and has no user name in it.")


class Remote:
    """An account with no user name is a link. That is its secret, so no error names more than its host."""

    def __init__(self, session: aiohttp.ClientSession, login: Login, environment: Mapping[str, str]) -> None:
        self._session = session
        self._login = login
        self._environment = environment
        self._url = parse_url(login.url)

    async def find_home(self) -> URL:
        """The folder of the user's calendars, from any address on the server. One calendar's address stays as it is."""
        wanted = "<d:resourcetype/><d:current-user-principal/>"
        for start in (self._url, self._url.with_path("/.well-known/caldav")):
            for url, found in await self._properties(start, wanted, "0", may_lack=True):
                if _is_calendar(found):
                    return url
                if principal := _link(url, found, "d:current-user-principal"):
                    for place, more in await self._properties(principal, "<c:calendar-home-set/>", "0"):
                        if home := _link(place, more, "c:calendar-home-set"):
                            return home
        raise Refusal("calendar-failed", "{host} has no CalDAV server at that address.", host=self._url.host)

    async def calendars(self, name_of_link: str) -> list[Calendar]:
        if not self._login.username:
            return [Calendar(name_of_link, self._url, writable=False)]
        wanted = "<d:resourcetype/><d:displayname/><d:current-user-privilege-set/><c:supported-calendar-component-set/>"
        calendars = []
        for url, found in await self._properties(self._url, wanted, "1"):
            holds = {each.get("name") for each in found.iterfind(".//c:comp", _NAMES)}
            rights = {each.tag.removeprefix("{DAV:}") for each in found.iterfind(".//d:privilege/*", _NAMES)}
            if _is_calendar(found) and (not holds or "VEVENT" in holds):
                name = label(found.findtext(".//d:displayname", "", _NAMES)) or url.path.strip("/").rpartition("/")[2]
                calendars.append(Calendar(name, url, not rights or bool(rights & {"all", "write", "write-content"})))
        return calendars

    async def files(self, calendar: Calendar, start: datetime, end: datetime) -> list[File]:
        """At least those with an event in that time."""
        if not self._login.username:
            body = self._accepted(await self._request("GET", calendar.url)).body
            if b"BEGIN:VCALENDAR" not in body[:100].upper():
                raise Refusal(
                    "calendar-failed",
                    "{host} did not answer with an iCalendar file. A CalDAV server needs a user name.",
                    host=self._url.host,
                )
            return [File(calendar, calendar.url, None, body)]
        query = _QUERY.format(start.astimezone(UTC), end.astimezone(UTC))
        return [
            File(calendar, url, found.findtext(".//d:getetag", None, _NAMES), data.encode())
            for url, found in await self._responses(await self._ask("REPORT", calendar.url, query, "1"))
            if (data := found.findtext(".//c:calendar-data", None, _NAMES))
        ]

    async def write(self, url: URL, content: bytes, *, replacing: File | None) -> None:
        """With no content, deletes it. It never overwrites what someone else has changed."""
        headers = {"If-Match": replacing.etag or "*"} if replacing else {"If-None-Match": "*"}
        headers["Content-Type"] = "text/calendar; charset=utf-8"
        answer = await self._request("PUT" if content else "DELETE", url, content, headers)
        if answer.status == 412:
            raise Refusal("revision-conflict", "The event was changed elsewhere just now. Look at it again.")
        self._accepted(answer)

    async def _properties(
        self, url: URL, wanted: str, depth: str, *, may_lack: bool = False
    ) -> list[tuple[URL, Element]]:
        answer = await self._ask("PROPFIND", url, f"<d:propfind {_XMLNS}><d:prop>{wanted}</d:prop></d:propfind>", depth)
        return [] if may_lack and answer.status not in (207, 401) else await self._responses(answer)

    async def _ask(self, verb: str, url: URL, xml: str, depth: str) -> _Answer:
        headers = {"Depth": depth, "Content-Type": "application/xml; charset=utf-8"}
        return await self._request(verb, url, f'<?xml version="1.0" encoding="utf-8"?>{xml}'.encode(), headers)

    async def _responses(self, answer: _Answer) -> list[tuple[URL, Element]]:
        with suppress(ParseError, ValueError):
            root = await asyncio.to_thread(fromstring, self._accepted(answer).body)
            if root.tag == "{DAV:}multistatus":
                return [
                    (_link(answer.url, each, ".") or answer.url, each) for each in root.iterfind("d:response", _NAMES)
                ]
        raise Refusal("calendar-failed", "{host} has no CalDAV server at that address.", host=self._url.host)

    def _accepted(self, answer: _Answer) -> _Answer:
        if answer.status == 401:
            raise Refusal(
                "sign-in-refused",
                "{host} did not accept the user name and password. Many providers need an app password.",
                host=self._url.host,
            )
        if answer.status >= 300:
            raise Refusal(
                "calendar-failed",
                "{host} answered with HTTP status {status}.",
                host=self._url.host,
                status=answer.status,
            )
        return answer

    async def _request(self, verb: str, url: URL, body: bytes = b"", headers: Mapping[str, str] = {}) -> _Answer:
        """Follows redirects itself, since the library would turn some of these requests into a GET."""
        try:
            for _ in range(_MAX_REDIRECTS + 1):
                async with self._session.request(
                    verb,
                    url,
                    data=body or None,
                    headers={**headers, **self._authorization(url)},
                    proxy=proxy_for(str(url), self._environment),
                    allow_redirects=False,
                ) as response:
                    if response.status not in (301, 302, 303, 307, 308) or "Location" not in response.headers:
                        content, is_whole = await transfer.read_bounded(response, _MAX_BYTES)
                        if not is_whole:
                            raise Refusal("too-large", "The calendar is over {limit} MiB.", limit=_MAX_BYTES >> 20)
                        return _Answer(url, response.status, content)
                    url = url.join(URL(response.headers["Location"]))
        except (aiohttp.ClientError, OSError, ValueError) as error:
            if verb in ("PUT", "DELETE") and not isinstance(error, aiohttp.ClientConnectorError):
                raise OUTCOME_UNKNOWN from None
            cause = (
                transfer.cause_of(error)
                if isinstance(error, aiohttp.ClientConnectorError)
                else cause_without_text(error)
            )
            raise Refusal("calendar-failed", "{host} cannot be reached: {cause}.", host=url.host, cause=cause) from None
        return _Answer(url, response.status, b"")

    def _authorization(self, url: URL) -> dict[str, str]:
        """Only for the host that one signs in to, and those under it. iCloud keeps calendars on its siblings."""
        from base64 import b64encode

        if not self._login.username:
            return {}
        host, own = url.host or "", self._url.host or ""
        if url.scheme != "https" and not is_loopback(host):
            raise Refusal("not-encrypted", "{host} offers no encryption, so the password was not sent.", host=host)
        if host != own and not host.endswith(".icloud.com" if own == "caldav.icloud.com" else f".{own}"):
            raise Refusal("other-site", "The server refers to {host}. If you trust it, use its address.", host=host)
        return {
            "Authorization": f"Basic {b64encode(f'{self._login.username}:{self._login.password}'.encode()).decode()}"
        }


@asynccontextmanager
async def connected(login: Login, environment: Mapping[str, str]) -> AsyncIterator[Remote]:
    connector = aiohttp.TCPConnector(ssl=await asyncio.to_thread(tls_context, environment), limit=4)
    timeout = aiohttp.ClientTimeout(total=4 * SECONDS, sock_connect=SECONDS, sock_read=SECONDS)
    async with aiohttp.ClientSession(connector=connector, timeout=timeout) as session:
        yield Remote(session, login, environment)


def _is_calendar(found: Element) -> bool:
    return found.find(".//d:resourcetype/c:calendar", _NAMES) is not None


def _link(base: URL, found: Element, name: str) -> URL | None:
    href = found.findtext("d:href" if name == "." else f".//{name}/d:href", "", _NAMES).strip()
    return base.join(URL(href)) if href else None
