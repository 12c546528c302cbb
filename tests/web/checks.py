"""What every screen must pass."""

from axe_playwright_python.base import AXE_SCRIPT, AxeResults

PHONE = {"width": 360, "height": 740}
ABOUT_COLOUR = ["color-contrast", "link-in-text-block"]  # nothing else differs between the schemes
RUN_AXE = "options => axe.run(options).then(({violations}) => ({violations}))"
OVERFLOWS = (
    "[...document.querySelectorAll('html, #scroller, dialog')].some(e => e.scrollWidth > e.clientWidth)"
)


def check(page, frame=None):
    """No axe violation in either colour scheme, and nothing to scroll sideways for."""
    document = frame or page
    document.wait_for_load_state()
    if not document.evaluate("'axe' in window"):
        document.evaluate(AXE_SCRIPT)
    for scheme, rules in (("light", {}), ("dark", {"runOnly": ABOUT_COLOUR})):
        page.emulate_media(color_scheme=scheme)
        results = AxeResults(document.evaluate(RUN_AXE, rules | {"resultTypes": ["violations"]}))
        assert not results.violations_count, f"{scheme}: {results.generate_report()}"
    assert not document.evaluate(OVERFLOWS)


def tab_to(page, target):
    """Backwards if it is behind, since not every browser goes round from the end."""
    for _ in range(80):
        if target.evaluate("node => node === document.activeElement"):
            return
        is_behind = target.evaluate(
            "node => document.activeElement.compareDocumentPosition(node) & Node.DOCUMENT_POSITION_PRECEDING"
        )
        page.keyboard.press("Shift+Tab" if is_behind else "Tab")
    raise AssertionError(f"Tab never reaches {target}")
