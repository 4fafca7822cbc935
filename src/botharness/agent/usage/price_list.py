"""List prices, from the table that comes with `genai-prices`. Run as a program, it prices batches line by line."""

from contextlib import suppress
from datetime import datetime

from botharness.core.child_program import serve
from botharness.core.records import Record
from botharness.models.interface import Route, Usage
from botharness.models.providers import PROVIDERS


class Billable(Record, frozen=True):
    route: Route
    usage: Usage
    at: datetime


def is_free(route: Route) -> bool:
    """Whether the model runs on the Human's own machine. Ollama relays its `cloud` models to a paid service."""
    if route.provider == "ollama":
        return not route.model.endswith("cloud")
    return route.provider in ("local", "lmstudio", "vllm")


def needs_price(route: Route) -> bool:
    """OpenRouter says what it charged for each request."""
    return not is_free(route) and route.provider != "openrouter"


def dollars(request: Billable) -> float | None:
    """A vendor's model that is newer than the table counts as its default one, or no cap would hold for it."""
    import genai_prices

    route, usage = request.route, request.usage
    tokens = genai_prices.Usage(
        input_tokens=usage.input or 0,
        cache_read_tokens=usage.cached_input or 0,
        cache_write_tokens=usage.cache_write or 0,
        output_tokens=usage.output or 0,
    )
    prices = genai_prices.data_snapshot.get_snapshot()
    seller = route.provider if route.provider != "compatible" else None
    # An address that the table does not know is taken for a gateway to the model's own maker.
    with suppress(LookupError):
        seller = prices.find_provider(None, None, route.base_url).id
    vendor = PROVIDERS.get(route.provider)
    default = vendor.default_model if vendor and vendor.kind in ("hosted", "cloud") else None
    for model in filter(None, (route.model, default)):
        with suppress(LookupError, ValueError):
            return float(prices.calc(tokens, model, seller, None, request.at).total_price)
    return None


if __name__ == "__main__":
    serve(list[Billable], lambda requests, _: [dollars(each) for each in requests])
