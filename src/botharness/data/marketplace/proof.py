"""ALTCHA: a little work, which a shared catalog asks for before each paste or report."""

from datetime import datetime, timedelta
from typing import Any

import altcha

from botharness.core.errors import Refusal
from botharness.data.marketplace.records import Unavailable

LIFETIME = timedelta(minutes=10)
_ALGORITHM = "PBKDF2/SHA-256"
#: Iterations in one try. One try in 256 succeeds.
_COST = 5000
#: Bounds the work that a catalog can ask of a Host.
_HIGHEST_COST, _LONGEST_KEY, _SECONDS = 200_000, 64, 20


def challenge(secret: str, now: datetime) -> dict[str, Any]:
    return altcha.create_challenge(_ALGORITHM, _COST, expires_at=now + LIFETIME, hmac_secret=secret).to_dict()


def solve(offered: dict[str, Any]) -> str:
    """Blocks."""
    try:
        asked = altcha.Challenge.from_dict(offered)
        work = asked.parameters
        is_fair = work.algorithm == _ALGORITHM and work.cost <= _HIGHEST_COST and work.key_length <= _LONGEST_KEY
        solution = altcha.solve_challenge(asked, timeout=_SECONDS) if is_fair else None
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise Unavailable("The shared catalog sent a challenge that cannot be read.") from error
    if solution is None:
        raise Unavailable("The shared catalog asks for more work than a Host will do.")
    return altcha.Payload(asked, solution).to_base64()


def nonce_of(payload: str, secret: str, now: datetime) -> str:
    """Checks a solution, and returns what tells its challenge from any other. Blocks."""
    if altcha.verify_solution(payload, secret).verified:
        solved = altcha.Payload.from_base64(payload).challenge.parameters
        if now.timestamp() <= (solved.expires_at or 0):
            return solved.nonce
    raise Refusal("bad-proof", "The proof of work is wrong or has expired. Try again.")
