import pytest

from tests.chat.groups.team import Team


@pytest.fixture
def team(host, model):
    return Team(host, model)
