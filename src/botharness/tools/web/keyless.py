"""Search with no account, through `ddgs`, which asks several public engines. Import and call it on a thread."""

import logging

from ddgs.ddgs import DDGS
from ddgs.exceptions import DDGSException, TimeoutException

#: For each engine. Others are tried when one fails.
_SECONDS = 4

# They log the query, which is the Human's business.
for _library in ("ddgs", "primp"):
    logging.getLogger(_library).setLevel(logging.CRITICAL)


def search(query: str, count: int, proxy: str | None, authorities: str | None) -> list[dict[str, str]]:
    """Raises `TimeoutError` or `ConnectionError`, without the library's text, which may hold the proxy's password."""
    try:
        return DDGS(proxy, _SECONDS, verify=authorities or True).text(query, max_results=count)
    except TimeoutException:
        raise TimeoutError from None
    except DDGSException as error:
        if not isinstance(error.args[0], Exception):  # Every engine answered, and none had a result.
            return []
        raise ConnectionError from None
