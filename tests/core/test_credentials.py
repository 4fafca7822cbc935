import pytest

from botharness.core import credentials
from botharness.core.secrets import Secrets
from botharness.engine.files import env_files


def shown(tmp_path, name, value):
    secrets = Secrets(tmp_path / "secrets.json")
    for each in credentials.in_setting(name, value):
        secrets.guard(each)
    return secrets.redact(value)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("NOTES_FILE_PATH", "./store/notes.json"),
        ("STORE", "store/notes.json"),
        ("CREDENTIALS", "~/keys/service.json"),
        ("JIRA", "orchard2024.atlassian.net"),
        ("AUTH_METHOD", "client_credentials"),
        ("AUTHOR", "Greenhouse Crew"),
        ("SORT_KEY", "creation_date"),
        ("WORKSPACE", "GreenhouseMonitor"),
        ("PAGE_ID", "9f86d081884c7d659a2feaa0c55ad015"),
        ("TOKEN_URL", "https://example.org/oauth/token"),
        ("DB_PASSWORD", "administrator"),
        ("OPENAI_API_KEY", "sk-no-key-required"),
        ("API_KEY", "your-api-key-here"),
    ],
)
def test_a_setting_is_no_secret(tmp_path, name, value):
    assert shown(tmp_path, name, value) == value


@pytest.mark.parametrize(
    ("name", "value", "expected"),
    [
        ("apiKey", "correct-horse-battery", "[redacted]"),
        ("MAIL_PASSWORD", "qhzkwpvnrtlmxcbd", "[redacted]"),
        ("ANYTHING", "9f86d081884c7d659a2feaa0c55ad015", "[redacted]"),
        ("AWS_SECRET_ACCESS_KEY", "/Jalr7XUtnFEMI3K7MDENGbPxRfiCYz8Qw1Lk0aa", "[redacted]"),
        ("WEBHOOK_URL", "https://chat.invalid/hooks/T0aB1cD2eF3gH4iJ5kL6", "[redacted]"),
        ("DATABASE_URL", "postgres://app:plum-and-pear-77@db/app", "postgres://app:[redacted]@db/app"),
    ],
)
def test_a_credential_is_one(tmp_path, name, value, expected):
    assert shown(tmp_path, name, value) == expected


def test_an_env_file_keeps_its_settings_and_its_short_passwords_stay_words_elsewhere(tmp_path):
    form = '\ufeffPORT=3000\r\nexport DB_PASSWORD="{}" # local\r\nURL=pg://me:{}@db\n# OLD_TOKEN={}\nPRIVATE_KEY="{}"\n'
    line = "MIIEvQIBADANBgkqhkiG9w0BAQEFAASC"
    text = form.format("postgres", "pear", "two words 1234", f"-----BEGIN KEY-----\n{line}\n-----END KEY-----")
    secrets = Secrets(tmp_path / "secrets.json")
    secrets.hide(env_files.masks_for(text))
    assert secrets.redact(text) == form.format(*["[redacted]"] * 4)
    assert secrets.redact(f"postgres and a pear {line}") == "postgres and a pear [redacted]"


def test_unfinished_text_holds_back_just_the_beginning_of_a_secret(tmp_path):
    secrets, value = Secrets(tmp_path / "secrets.json"), "k7k7k9-4f81c07d2be9"
    assert secrets.redact_unfinished("Use k7") == "Use k7"
    secrets.guard(value)
    for size in range(len(value)):
        assert secrets.redact_unfinished(value[:size]) == ""
        assert secrets.redact_unfinished(f"Take k7, or {value[:size]}") == "Take k7, or "
    assert secrets.redact_unfinished("Use k7k7k7") == "Use k7"
    assert secrets.redact_unfinished(f"Use {value}") == "Use [redacted]"
