"""How much a shared catalog does for one source, which is an address or an IPv6 network."""

import hmac
from collections import Counter
from datetime import datetime, timedelta
from ipaddress import IPv6Address, ip_address, ip_network

from botharness.core.clock import Clock, timestamp
from botharness.core.errors import InvalidInput, Refusal
from botharness.core.sentences import Sentence
from botharness.core.transaction import Transaction

REQUESTS_A_MINUTE = 300
WRITES_AN_HOUR = 10
#: From all sources together. A paste costs a call to GitHub, and the hourly refresh must keep its share.
ALL_WRITES_AN_HOUR = 1000


class TooMany(Refusal):
    def __init__(self, what: str, seconds: float) -> None:
        self.seconds = int(seconds) + 1
        super().__init__("rate-limited", f"The catalog takes {what}. Try again in {int(seconds // 60) + 1} min.")


def source_of(address: str, secret: str) -> str:
    """A keyed hash, so that no address is stored. One subscriber has a whole /64."""
    try:
        ip = ip_address(address.strip())
    except ValueError:
        raise InvalidInput("The proxy did not put the caller's address last in X-Forwarded-For.") from None
    who = (ip.ipv4_mapped or ip_network((int(ip), 64), strict=False)) if isinstance(ip, IPv6Address) else ip
    return hmac.new(secret.encode(), str(who).encode(), "sha256").hexdigest()[:32]


class RequestCounts:
    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._minute = 0.0
        self._counts = Counter[str]()

    def admit(self, source: str) -> None:
        minute, second = divmod(self._clock.now().timestamp(), 60)
        if minute != self._minute:
            self._minute, self._counts = minute, Counter()
        self._counts[source] += 1
        if self._counts[source] > REQUESTS_A_MINUTE:
            raise TooMany(
                Sentence("{requests_a_minute} requests a minute from one address", requests_a_minute=REQUESTS_A_MINUTE),
                60 - second,
            )


def spend(tx: Transaction, nonce: str, source: str) -> None:
    """Uses up a solved challenge. The hour's spent ones are also the count of its pastes and reports."""
    hour_ago = tx.moment - timedelta(hours=1)
    tx.execute("DELETE FROM spent_challenges WHERE at <= ?", (timestamp(hour_ago),))
    for whose, most, scope in ((source, WRITES_AN_HOUR, "from one address"), (None, ALL_WRITES_AN_HOUR, "in all")):
        spent, first = tx.row(
            "SELECT count(*), min(at) FROM spent_challenges WHERE source = ifnull(?, source)", (whose,)
        )
        if spent >= most:
            wait = datetime.fromisoformat(first) - hour_ago
            raise TooMany(
                Sentence("{most} pastes and reports an hour {scope}", most=most, scope=scope), wait.total_seconds()
            )
    if not tx.execute("INSERT OR IGNORE INTO spent_challenges VALUES (?, ?, ?)", (nonce, source, tx.now)):
        raise Refusal("bad-proof", "That proof of work has been used. Solve a new challenge.")
