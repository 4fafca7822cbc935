import re

from playwright.sync_api import expect

from botharness.testing import call, send, sleep
from tests.agent.assignments.scripts import play, report
from tests.agent.shell.conftest import git


def test_a_repository_is_granted_on_a_card_and_its_failing_test_is_fixed_with_no_further_question(
    app, chat, model, tmp_path
):
    project = tmp_path / "我的 project"
    project.mkdir()
    (project / "add.sh").write_text("echo $(($1 - $2))\n")
    (project / "test.sh").write_text('[ "$(sh add.sh 2 3)" = 5 ]\n')
    git(project, "init", "-q")
    git(project, "add", ".")
    git(project, "commit", "-qm", "Start")

    def delegate(request):
        grant_id = re.search(r"grant_id (\w+)\)", request.input)[1]
        return call("create_assignment", purpose="Fix the test", grant_id=grant_id) + send("On it")

    play(
        model,
        bot=[call("request_workspace_grant", reason="The repository"), sleep(), delegate, send("The test passes")],
        worker=[
            call("bash", command="sh test.sh"),
            call("edit", path="add.sh", old="$1 - $2", new="$1 + $2"),
            call("bash", command="sh test.sh && git commit -qam 'Add, not subtract'"),
            report(),
        ],
    )
    app.open(chat)
    app.say("Please fix my failing test")
    app.button("Choose a folder").click()
    app.type_folder(f"{project}/")
    app.button("Grant this folder").click()
    expect(app.message("The test passes")).to_be_visible()
    assert git(project, "log", "-1", "--format=%an: %s") == "Atlas: Add, not subtract\n"
    assert [each["card"]["kind"] for each in chat.messages() if "card" in each] == ["grant-request"]

    app.details.get_by_role("link", name="Fix the test").click()
    expect(app.log.locator("[data-change=added]")).to_have_text(["+$1 + $2"])
