"""Accessibility checks of the page as it stands, with axe-core."""

from tests.downloads import npm_package

# A colour caught in the middle of a fade would be judged as too faint.
RUN = """async () => {
    for (const animation of document.getAnimations())
        if (animation.effect.getComputedTiming().endTime !== Infinity) animation.finish();
    return (await axe.run({ resultTypes: ["violations"], preload: false })).violations;
}"""


def assert_accessible(page):
    """Fails on any serious or critical finding."""
    # Evaluated through the debugger, since the Content Security Policy refuses an added script.
    if not page.evaluate("'axe' in window"):
        page.evaluate((npm_package("axe-core@4.14") / "axe-core/axe.min.js").read_text(encoding="utf-8"))
    findings = [
        f"{violation['id']}: {node['html'][:200]}: {node['failureSummary']}"
        for violation in page.evaluate(RUN)
        if violation["impact"] in ("serious", "critical")
        for node in violation["nodes"]
    ]
    assert not findings, "\n".join(findings)
