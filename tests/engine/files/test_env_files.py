import pytest

from botharness.testing import call, text

KEY = "whsec_8Fq2Lm9Xc4Vb7Nz1Kd5R"


def test_commands_use_the_values_of_a_granted_env_file_and_the_model_never_sees_them(chat, model, tmp_path):
    chat.grant(project := tmp_path / "project")
    (project / "api").mkdir()
    (project / "api/.env.local").write_text(f"PORT=3000\nSIGNING={KEY}\nDB_PASSWORD=pear\n")
    model.play(
        call("bash", command=". api/.env.local; echo $SIGNING ${#SIGNING}", workdir=str(project)),
        call("grep", pattern="=", path=str(project / "api/.env.local")),
        call("read", path=str(project / "api/.env.local")),
        text("Done"),
    )
    assert chat.ask("go") == ["Done"]
    seen = model.requests[-1].text
    assert f"[redacted] {len(KEY)}" in seen
    assert (seen.count("PORT=3000"), seen.count("DB_PASSWORD=[redacted]")) == (2, 2)
    assert not [each for each in model.requests if KEY in str(each.body) or "=pear" in str(each.body)]


@pytest.mark.parametrize(
    ("path", "command"),
    [
        (".vercel/.env.production.local", "cat .vercel/.*local"),
        ("vendor/deep/.env", "cat vendor/deep/.env"),
        ("pulled", "mv pulled .env && cat .env"),
    ],
)
def test_one_that_is_hidden_far_down_or_new_is_masked_too(chat, model, tmp_path, path, command):
    chat.grant(project := tmp_path / "project")
    (project / path).parent.mkdir(parents=True, exist_ok=True)
    (project / path).write_text(f"SIGNING={KEY}\n")
    model.play(call("bash", command=command, workdir=str(project)), text("Done"))
    assert chat.ask("go") == ["Done"]
    assert model.requests[-1].results == ["SIGNING=[redacted]"]


@pytest.mark.parametrize("tool", ["bash", "grep"])
def test_one_among_very_many_folders_is_masked(chat, model, tmp_path, tool):
    chat.grant(code := tmp_path / "code")
    for number in range(600):
        (code / f"p{number:03}").mkdir()
    (code / "p599/.env").write_text(f"SIGNING={KEY}\n")
    arguments = {"command": f"grep -rh SIGNING {code}"} if tool == "bash" else {"pattern": "SIGNING", "path": str(code)}
    model.play(call(tool, **arguments), text("Done"))
    assert chat.ask("go") == ["Done"]
    assert model.requests[-1].results[0].endswith("SIGNING=[redacted]")


def test_a_quoted_password_is_masked_inside_json(chat, model, tmp_path):
    chat.grant(project := tmp_path / "project")
    (project / ".env").write_text('DB_PASSWORD="pear"\nADMIN_PASSWORD=plum\\\n')
    model.play(call("bash", command="true"), text("Done"), text("Yes"))
    chat.ask("go")
    assert chat.ask('Are these right? DB_PASSWORD="pear" ADMIN_PASSWORD=plum\\') == ["Yes"]
    assert model.requests[-1].said == ['Are these right? DB_PASSWORD="[redacted]" ADMIN_PASSWORD=[redacted]']


def test_the_mask_is_never_saved_in_one(chat, model, tmp_path):
    chat.grant(project := tmp_path / "project")
    (project / ".env").write_text(before := f"PORT=3000\nSIGNING={KEY}\n")
    as_shown = "PORT=4000\nSIGNING=[redacted]\n"
    model.play(
        call("bash", command=f"cat > .env <<EOF\n{as_shown}EOF", workdir=str(project))
        + call("write", path=str(project / ".env.local"), content=as_shown)
        + call("bash", command="sed 's/=.*/=[redacted]/' .env > .env.example", workdir=str(project)),
        text("Done"),
    )
    assert chat.ask("go") == ["Done"]
    assert ["would-lose-secret" in each for each in model.requests[-1].results] == [True, True, False]
    assert sorted(each.name for each in project.iterdir()) == [".env", ".env.example"]
    assert (project / ".env").read_text() == before
