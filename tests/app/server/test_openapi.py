import json
import re

from tests.app.server.test_access import bearer


def test_the_document_describes_every_endpoint(host):
    text = host.http("GET", "/api/botharness/openapi.json", **bearer(host)).body.decode()
    document = json.loads(text)
    operations = {(verb, path): each for path, verbs in document["paths"].items() for verb, each in verbs.items()}
    assert [key for key, each in operations.items() if not each["description"]] == [], "give it an `about`"
    assert len({each["operationId"] for each in operations.values()}) == len(operations)
    assert set(re.findall(r'"#/components/schemas/([^"]+)"', text)) <= set(document["components"]["schemas"])

    hook = operations["post", "/hooks/{secret}"]
    assert (hook["security"], [(each["name"], each["in"]) for each in hook["parameters"]]) == ([], [("secret", "path")])
    upload = operations["post", "/api/botharness/attachment/upload"]
    assert [(each["name"], each["required"]) for each in upload["parameters"]] == [("name", True), ("uploadId", False)]
    for path in ("share/export", "share/import", "backup/file"):
        assert "requestBody" in operations["post", f"/api/botharness/{path}"]


def test_a_method_that_returns_nothing_answers_with_an_empty_object(host, chat):
    assert host.call("webhookRevoke", slug=chat.slug) == {}
    assert host.call("backupDiscard") == {}
