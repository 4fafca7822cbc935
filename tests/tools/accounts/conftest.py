import pytest

from tests.hosts import HostThread
from tests.tools.accounts.servers import Person, running_dovecot, running_smtp


@pytest.fixture(scope="module")
def dovecot():
    with running_dovecot() as dovecot:
        yield dovecot


@pytest.fixture
def smtp(dovecot):
    with running_smtp(dovecot.folder) as smtp:
        yield smtp


@pytest.fixture
def environment(model, dovecot):
    return model.environment | {"SSL_CERT_FILE": str(dovecot.certificate)}


@pytest.fixture
def host(home, environment, clock):
    with HostThread(home, environment, clock) as host:
        yield host


@pytest.fixture
def ada(dovecot, smtp, chat):
    return Person(dovecot, smtp).give_to(chat)
