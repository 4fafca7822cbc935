"""Accessibility checks of the page as it stands, with axe-core."""

from pathlib import Path

import pytest

AXE = Path(__file__).parents[2] / "web/node_modules/axe-core/axe.min.js"

# A colour caught in the middle of a fade would be judged as too faint.
RUN = """async () => {
    for (const animation of document.getAnimations())
        if (animation.effect.getComputedTiming().endTime !== Infinity) animation.finish();
    return (await axe.run({ resultTypes: ["violations"], preload: false })).violations;
}"""


def assert_accessible(page):
    """Fails on any serious or critical finding. Call it last: without axe-core, it skips the rest of the test."""
    if not AXE.exists():
        pytest.skip("axe-core is not installed: run `npm ci` in web/")
    # Evaluated through the debugger, since the Content Security Policy refuses an added script.
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE.read_text(encoding="utf-8"))
    findings = [
        f"{violation['id']}: {node['html'][:200]}: {node['failureSummary']}"
        for violation in page.evaluate(RUN)
        if violation["impact"] in ("serious", "critical")
        for node in violation["nodes"]
    ]
    assert not findings, "\n".join(findings)
