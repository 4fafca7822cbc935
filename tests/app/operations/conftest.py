from tests.e2e.conftest import app, browser, page  # noqa: F401
