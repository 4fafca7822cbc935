"""`POST /hooks/<secret>`."""

from collections.abc import Sequence

from aiohttp import web

from botharness.core.database import Database
from botharness.core.endpoints import Endpoint, Endpoints, json_response, success
from botharness.core.errors import NotFound, Refusal
from botharness.core.secrets import Secrets
from botharness.core.text import decode
from botharness.core.transfers import body_of
from botharness.im.webhooks import deliveries, store
from botharness.im.webhooks.deliveries import Receipt, TooMany

MAX_BYTES = 256 * 1024

#: The IETF's name, Standard Webhooks' and GitHub's. Each stays the same when its sender tries again.
_KEY_HEADERS = ("Idempotency-Key", "Webhook-Id", "X-GitHub-Delivery")
_STATUSES = {"bot-closed": 403, "duplicate": 409, "too-large": 413, "rate-limited": 429, "storage-unavailable": 503}


class WebhookEndpoints(Endpoints):
    def __init__(self, db: Database, secrets: Secrets) -> None:
        self._db = db
        self._secrets = secrets

    def endpoints(self) -> Sequence[Endpoint]:
        about = "Puts up to 256 KiB of text in a Bot's Inbox: 202, or 200 for an `Idempotency-Key` seen before."
        return [Endpoint("POST", store.PATH, self._receive, public=True, about=about, takes="*/*", gives=Receipt)]

    async def _receive(self, request: web.Request) -> web.Response:
        secret = request.match_info["secret"]
        key = next(filter(None, map(request.headers.get, _KEY_HEADERS)), None)
        try:
            if not self._db.read(store.holder_of, secret):
                raise web.HTTPNotFound
            # Some senders quote the URL that they post to.
            body = self._secrets.redact(await _text_of(request)).replace(secret, "[redacted]")
            receipt = await self._db.write(deliveries.admit, secret, key, body)
        except NotFound:
            raise web.HTTPNotFound from None
        except Refusal as refusal:
            return _refusal(refusal)
        return success(receipt, 200 if receipt.duplicate else 202)


async def _text_of(request: web.Request) -> str:
    return decode(await body_of(request, MAX_BYTES), "The body").removeprefix("\ufeff")


def _refusal(refusal: Refusal) -> web.Response:
    # The Host's own message names its folders, and the sender is a stranger.
    message = "Nothing was saved. Try again later." if refusal.code == "storage-unavailable" else refusal.message
    error = {"code": refusal.code, "message": message}
    response = json_response({"ok": False, "error": error}, _STATUSES.get(refusal.code, 400))
    if isinstance(refusal, TooMany):
        response.headers["Retry-After"] = str(refusal.seconds)
    return response
