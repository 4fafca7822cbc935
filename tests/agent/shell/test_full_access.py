import json

import pytest

from botharness.core.errors import Refusal
from botharness.testing import Gate, call, wait_for


def turn(bot, on):
    mode = "danger-full-access" if on else "workspace-write"
    assert bot.host.call("assignmentAccessSet", slug=bot.slug, mode=mode, acknowledgeRisk=on)["mode"] == mode


def test_it_is_off_until_the_risk_is_acknowledged(bot, host):
    with pytest.raises(Refusal, match="acknowledgeRisk"):
        host.call("assignmentAccessSet", slug=bot.slug, mode="danger-full-access")
    assert host.call("assignmentAccessGet", slug=bot.slug) == {"mode": "workspace-write"}


def test_it_frees_new_assignments_and_never_the_orchestrator(bot, user_home, home):
    turn(bot, on=True)
    results = bot.assign(
        call("bash", command="echo free > ~/a", network=True),
        call("read", path=str(user_home / "a")),
        call("read", path=str(home / "token")),
    )
    bot.wait_for_reply("Reported")
    assert results[:2] == ["[Exit code 0.]", "free\n"]
    assert "never accessible" in results[2]
    assert bot.bash(f"cat {user_home}/a").endswith("[Exit code 1.]")
    assert not bot.cards()


@pytest.mark.parametrize("began_with_it", [False, True])
def test_a_running_assignment_can_lose_it_but_not_gain_it(bot, model, user_home, began_with_it):
    turn(bot, on=began_with_it)
    gate = Gate()
    results = bot.assign(gate + call("write", path=str(user_home / "a"), content="x"))
    wait_for(lambda: any(request.is_assignment for request in model.requests))
    turn(bot, on=False)
    turn(bot, on=True)
    gate.open()
    bot.wait_for_reply("Reported")
    assert json.loads(results[0])["error"] == "outside-roots"


def test_revoking_its_grant_bites_at_an_assignments_next_command(bot, host, model, project):
    gate, grant = Gate(), bot.grant(project)
    bot.assign(gate + call("bash", command="touch late"), grant_id=grant)
    wait_for(lambda: any(request.is_assignment for request in model.requests))
    host.call("grantRevoke", slug=bot.slug, grantId=grant)
    bot.grant(project)
    gate.open()
    bot.wait_until_idle()
    assert not (project / "late").exists()
