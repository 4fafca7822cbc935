"""Declared once: the docs and the OpenAPI document follow the signatures."""

import json
import re
from pathlib import Path

import pytest

from botharness import reference
from botharness.app.host import FEATURES, METHODS, TOOLBOXES
from botharness.core.method import declared_by

DOCS = Path(__file__).parent.parent / "docs"


@pytest.mark.parametrize("page", ["methods", "tools", "commands"])
def test_the_reference_is_current(page):
    advice = f"python -m botharness.reference {page} > docs/reference/{page}.md"
    assert (DOCS / f"reference/{page}.md").read_text() == reference.render(page), advice


def test_every_method_and_tool_is_described_and_methods_have_distinct_names():
    operations = [*METHODS, *(tool for toolbox in TOOLBOXES.values() for tool in toolbox.tools.values())]
    assert [operation.name for operation in operations if not operation.description] == []
    assert len(list(METHODS)) == sum(len(declared_by(package)) for package in FEATURES), "two methods share a name"


def test_the_served_openapi_document_is_whole(host):
    served = host.http("GET", "/api/botharness/openapi.json", Authorization=f"Bearer {host.token}").body.decode()
    document = json.loads(served)
    schemas = document["components"]["schemas"]
    assert set(re.findall(r'#/components/schemas/([^"]+)', served)) <= set(schemas)
    assert schemas["ChannelSendArgs"]["required"] == ["channelId", "body"]
    assert "/api/botharness/channelSend" in document["paths"]
    assert "channel/draft" in schemas["StreamEvents"]["properties"]
