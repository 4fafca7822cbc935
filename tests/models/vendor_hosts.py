"""A Host whose model is at a vendor's fake."""

from contextlib import contextmanager
from importlib import import_module

from tests.hosts import HostThread
from tests.models.vendor_fakes import environment
from tests.models.wire import Wire


@contextmanager
def at_vendor(vendor, home, clock):
    import_module(f"pydantic_ai.models.{vendor.id}")  # On a busy machine, this takes longer than a test waits.
    with Wire() as wire, HostThread(home, environment(vendor, wire.url), clock) as host:
        wire.check = vendor.check
        yield wire, host
