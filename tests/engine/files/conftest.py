import pytest

from botharness.testing import call, send


@pytest.fixture
def use(chat, model):
    """Has the Bot call one tool, and returns the result that its model sees."""

    def use(name, /, **arguments):
        model.play(call(name, **arguments), send("Done"))
        chat.ask("go")
        return model.requests[-1].results[0]

    return use
