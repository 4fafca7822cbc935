"""Which sites a Bot may reach without asking. These are saved approvals, and serve commands and `web_fetch` alike."""

import re
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from contextlib import suppress

from yarl import URL

from botharness.agent.decisions import rules
from botharness.bots.identity.store import Slug
from botharness.chat.messaging import inbox
from botharness.core.database import Database
from botharness.core.errors import InvalidInput
from botharness.core.regex import lazy_regex
from botharness.core.sentences import Sentence
from botharness.core.transaction import Reader
from botharness.engine.sessions.waits import Approval
from botharness.tools.web import addresses, store

SCOPE = "web:"
_RECENT = 200
#: An address ends at a space, a quote or Chinese punctuation.
_WORD = lazy_regex(r"[^\s<>\"`|\u3000-\u303f\uff00-\uffef]+")
_START = lazy_regex(r"https?://|\A\W*(?=\w)", re.IGNORECASE)


def to_fetch(url: URL) -> Approval:
    site = addresses.site_of(url)
    return Approval(Sentence("fetch a web page"), str(url), "text", SCOPE + site, _label(site))


def to_connect(site: str, command: str) -> Approval:
    return Approval(Sentence("connect to {site}", site=site), command, "command", SCOPE + site, _label(site))


def allows(db: Reader, slug: Slug, approval: Approval) -> bool:
    return store.is_free(db, slug) or rules.allows(db, slug, approval)


def allowed(db: Reader, slug: Slug) -> dict[str, str]:
    """The id of each site's rule."""
    whole = (rule for rule in rules.of(db, slug) if rule.scope.startswith(SCOPE) and not rule.exact)
    return {rule.scope.removeprefix(SCOPE): rule.id for rule in whole}


class GivenUrls:
    """URLs that the owner typed or a search returned. The model chose no part of one, so it can carry nothing out."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._found: defaultdict[str, deque[URL]] = defaultdict(lambda: deque(maxlen=_RECENT))

    def add_found(self, slug: str, query: str, urls: Iterable[str]) -> None:
        # A search engine may offer an address in the query as a result.
        self._found[slug].extend(url for url in _parsed(urls) if f"{url.host}{url.path_qs}".rstrip("/") not in query)

    def has(self, slug: Slug, url: URL) -> bool:
        written = self._db.read(inbox.written_by_owner, slug, _RECENT)
        words = (word for text in written for word in _WORD.findall(text) if (url.host or "") in word.lower())
        return str(url).rstrip("/") in (str(each).rstrip("/") for each in (*self._found[slug], *_typed(words)))


def _typed(words: Iterable[str]) -> Iterator[URL]:
    """With and without the punctuation that may belong to the sentence around it."""
    for word in words:
        for start in _START.finditer(word):
            text = word[start.start() if "//" in start[0] else start.end() :]
            bare = text.rstrip(".,;:!?'*")
            yield from _parsed((text, bare, bare.removesuffix(")"), bare.rstrip(")].,*")))


def _parsed(texts: Iterable[str]) -> Iterator[URL]:
    for text in texts:
        with suppress(InvalidInput):
            yield addresses.parse_url(text)


def _label(site: str) -> str:
    return Sentence("connections to {site}", site=site)
