"""Sorts a provider's errors into those worth retrying and those a person must fix."""

import math
import re
import time
from collections.abc import Mapping
from contextlib import suppress
from email.utils import mktime_tz, parsedate_tz
from typing import Any

from botharness.core.records import to_json
from botharness.core.regex import lazy_regex
from botharness.core.sentences import Sentence, joined
from botharness.core.text import one_line
from botharness.models.interface import ModelError

_OVERFLOW = lazy_regex(
    r"context[_ ](length|size|window|limit)|maximum (context|prompt length|model length)|(prompt|input)( is)? too long"
    r"|input token count.*exceeds|reduce the length of the messages|exceeded model token limit"
    r"|prompt exceeds max length|range of input length|input tokens exceed",
    re.IGNORECASE,
)
_WINDOW = lazy_regex(
    r"(?:maximum (?:context|prompt|model) length (?:is|of)|context length of only|context size|tokens >"
    r"|tokens allowed|model token limit:) \(?(\d{4,})"
)
_NO_BALANCE = lazy_regex(r"insufficient[_ ](quota|balance|credit)|credit balance is too low", re.IGNORECASE)
#: Alibaba, Gemini and Z.ai word a limit that ends by itself much as they word an empty balance.
_RESETS = lazy_regex(
    r"allocated quota|#token-limit|per ?(minute|day)|(will|limit|quota) resets?\b|resets at|usage limit reached|重置",
    re.IGNORECASE,
)
_TOKENS_A_MINUTE = lazy_regex(r"(?:\(I?TPM\): Limit|InputTokens\w*PerMinute[\w-]*:) (\d{4,})")
_REQUESTED = lazy_regex(r"Requested (\d+)")
_AFFORDABLE = lazy_regex(r"can only afford (\d+)")
_BAD_KEY = lazy_regex(r"api key not valid|api_key_invalid|incorrect api key", re.IGNORECASE)
_FILTERED = lazy_regex(r"content[_ ](filter|policy|management)|was flagged", re.IGNORECASE)
#: The server could not parse what its model wrote.
_BAD_SAMPLE = lazy_regex(r"tool_use_failed|output_parse_failed")


def classify(status: int | None, detail: str, retry_after: float | None = None) -> ModelError:
    """`status` is None for an error that arrived inside a stream and named none."""
    if status == 402 or _NO_BALANCE.search(detail):
        return exhausted(status, detail, retry_after)
    if _FILTERED.search(detail):
        return fault("model-refused", status, detail)
    if status in (401, 403) or _BAD_KEY.search(detail):
        return fault("model-auth", status, detail)
    if status in (408, 409, 429):
        return fault("model-busy", status, detail, retry_after)
    if status == 413 or _OVERFLOW.search(detail):
        return fault("context-overflow", status, detail)
    if status is None or status >= 500 or _BAD_SAMPLE.search(detail):
        return fault("model-unavailable", status, detail, retry_after)
    return fault("model-not-found" if status == 404 else "model-refused", status, detail)


def exhausted(status: int | None, detail: str, retry_after: float | None) -> ModelError:
    """A quota is used up: for now, or until someone pays."""
    if status != 402 and _RESETS.search(detail):
        return fault("model-busy", status, detail, retry_after)
    return fault("model-balance", status, detail)


_ADVICE = {
    "model-balance": Sentence("The provider account is out of credit. Top it up."),
    "model-auth": Sentence("The provider refused the API key. Check it in Settings."),
    "context-overflow": Sentence("The conversation is longer than the model can read."),
    "model-not-found": Sentence("Check the model's name and the server's address in Settings."),
    "model-refused": Sentence("The request was refused."),
}


def fault(code: str, status: int | None, detail: str, retry_after: float | None = None) -> ModelError:
    """The message is not shortened here: a secret that was cut in two could no longer be redacted."""
    if status:
        said = Sentence("The provider said (HTTP {status}): {detail}", status=status, detail=one_line(detail))
    else:
        said = Sentence("The provider said: {detail}", detail=one_line(detail))
    return ModelError(
        code, joined([_ADVICE.get(code, ""), said]), transient=code not in _ADVICE, retry_after=retry_after
    )


def error_in(error: Any, status: int | None = None, retry_after: float | None = None) -> ModelError:
    """Reads the body of a failed response, or an error inside a stream."""
    error = unwrapped(error)
    code = error.get("status_code") or error.get("code") if isinstance(error, dict) else None
    if not status and str(code).isdecimal() and 400 <= int(str(code)) < 600:
        status = int(str(code))
    found = classify(status, detail_of(error), retry_after)
    if isinstance(error, dict) and _BAD_SAMPLE.search(str(error.get("code"))):
        found.rejected_call = str(error.get("failed_generation") or "")
    return found


def unwrapped(error: Any) -> Any:
    if isinstance(error, list) and error:
        return unwrapped(error[0])
    inner = isinstance(error, dict) and (error.get("error") or error.get("Error"))  # The second is Amazon's.
    return unwrapped(inner) if inner else error


def detail_of(error: Any) -> str:
    if not isinstance(error, dict):
        return str(error)
    message = error.get("message") or error.get("Message")
    detail = message if message and isinstance(message, str) else to_json(error)
    if isinstance(metadata := error.get("metadata"), dict) and metadata.get("raw"):
        detail += f": {metadata['raw']}"  # OpenRouter's own message is only "Provider returned error".
    code = error.get("code")
    tags = [code] if code and isinstance(code, str) else _quotas_in(error)
    return " ".join((detail, *(f"[{tag}]" for tag in tags)))


def _quotas_in(error: dict[str, Any]) -> list[str]:
    """Google has one message for every quota, and names the one that ran out among the details."""
    violations = (each for detail in _objects(error.get("details")) for each in _objects(detail.get("violations")))
    return [f"{each['quotaId']}: {each.get('quotaValue', '?')}" for each in violations if "quotaId" in each]


def _objects(value: Any) -> list[dict[str, Any]]:
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []


def broken(cause: str) -> ModelError:
    return ModelError("model-unavailable", cause, transient=True)


def broke_off() -> ModelError:
    return broken(Sentence("The provider's response was cut off before it was complete."))


def stalled(address: str) -> ModelError:
    return broken(Sentence("{address} stopped answering.", address=address))


def unreachable(address: str, *, proxied: bool) -> ModelError:
    advice = (
        Sentence("Check the proxy that the environment names")
        if proxied
        else Sentence("Check the address, and that the server runs")
    )
    return broken(Sentence("Cannot reach {address}. {advice}.", address=address, advice=advice))


def untrusted(address: str) -> ModelError:
    """It may pass, as behind a hotel's sign-in page."""
    advice = Sentence("If a private authority signed it, name that authority's file in SSL_CERT_FILE and restart")
    return broken(Sentence("The certificate of {address} is not trusted. {advice}.", address=address, advice=advice))


def filtered(explanation: str) -> ModelError:
    declined = Sentence("The model, or its provider's content filter, declined.")
    return ModelError("model-refused", joined([declined, explanation.strip()]))


def window_named_in(error: ModelError) -> int | None:
    return _number(_WINDOW, error) if error.code == "context-overflow" else None


def tokens_a_minute_in(error: ModelError) -> int | None:
    return _number(_TOKENS_A_MINUTE, error)


def tokens_requested_in(error: ModelError) -> int | None:
    return _number(_REQUESTED, error)


def affordable_output_in(error: ModelError) -> int | None:
    return _number(_AFFORDABLE, error)


def _number(pattern: re.Pattern[str], error: ModelError) -> int | None:
    named = pattern.search(error.message)
    return int(named[1]) if named else None


def retry_after_in(headers: Mapping[str, str]) -> float | None:
    """In seconds. A date counts from the server's own `Date`, as the two clocks may differ."""
    asked = headers.get("retry-after", "")
    with suppress(ValueError, OverflowError):
        if then := parsedate_tz(asked):
            now = parsedate_tz(headers.get("date", ""))
            return max(0.0, mktime_tz(then) - (mktime_tz(now) if now else time.time()))
        if math.isfinite(seconds := float(asked)):
            return max(0.0, seconds)
    return None
