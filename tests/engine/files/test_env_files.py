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
