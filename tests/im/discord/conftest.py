import pytest

from tests.im.contract import Connector
from tests.im.discord.fake import FakeDiscord


@pytest.fixture
def discord():
    with FakeDiscord() as discord:
        yield discord


@pytest.fixture
def bot(discord):
    with Connector(discord).listening() as bot:
        yield bot
