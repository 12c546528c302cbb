"""What every screen must pass."""

from axe_playwright_python.base import AXE_SCRIPT, AxeResults

PHONE = {"width": 360, "height": 740}
OVERFLOWS = (
    "[...document.querySelectorAll('html, #scroller, dialog')].some(e => e.scrollWidth > e.clientWidth)"
)


def check(page):
    """No axe violation in either colour scheme, and nothing to scroll sideways for."""
    page.wait_for_load_state()
    if not page.evaluate("'axe' in window"):
        page.evaluate(AXE_SCRIPT)
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        results = AxeResults(page.evaluate("axe.run().then(({violations}) => ({violations}))"))
        assert not results.violations_count, f"{scheme}: {results.generate_report()}"
    assert not page.evaluate(OVERFLOWS)


def tab_to(page, target):
    for _ in range(80):
        if target.evaluate("node => node === document.activeElement"):
            return
        page.keyboard.press("Tab")
    raise AssertionError(f"Tab never reaches {target}")
