import pytest
from playwright.sync_api import expect

from tests.web.checks import PHONE, check

STATEMENT = {"kind": "link", "text": "Your statement is ready.", "title": "November statement"}


def chart_of(*corners):
    """From pairs of a day and a number of dollars."""
    lowest = min(corners, key=lambda corner: corner[1])
    points = [
        {"x": x, "y": y * 100, "label": f"Day {x}", "value": f"${y}"}
        | ({"note": "Lowest"} if (x, y) == lowest else {})
        for x, y in corners
    ]
    return {"kind": "chart", "text": "Unseen", "title": "Forecast", "points": points}


def drawn(visitor, block):
    visitor.alter_replies(lambda reply: reply | {"blocks": [block]})
    return visitor.use("get_balance")


def middle(locator):
    box = locator.evaluate("node => node.getBoundingClientRect().toJSON()")
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def test_a_forecast_is_a_chart_with_its_working(visit):
    visitor = visit(viewport=PHONE).sign_in()

    card = visitor.use("get_forecast", {"until": "end of next month"}).locator(".card.chart")

    expect(card.get_by_role("img")).to_be_visible()
    expect(card.get_by_role("row").filter(has_text="$1,650.00").first).to_be_visible()
    check(visitor.page)


def test_a_shortfall_is_drawn_to_scale_under_the_zero_line_and_can_be_heard(visit):
    visitor = visit(viewport=PHONE).sign_in()

    turn = drawn(visitor, chart_of((0, 300), (2, -100), (6, 200), (7, 150)))

    plot = turn.locator(".picture").evaluate(
        "node => [...node.children].map(c => c.getBoundingClientRect().toJSON())"
    )
    left, width, top, height = plot[2]["x"], plot[2]["width"], plot[0]["y"], plot[0]["height"]
    assert middle(turn.locator(".ring")) == pytest.approx((left + width / 4, top + height), abs=1)
    assert middle(turn.locator(".zero"))[1] == pytest.approx(top + height * 3 / 4, abs=1)
    expect(turn.get_by_role("img")).to_have_accessible_name("Day 0: $300; Day 2: $-100; Day 7: $150")
    expect(turn.locator(".legend")).to_have_text("Lowest $-100 Day 2")
    check(visitor.page)


@pytest.mark.parametrize("corners", [[(0, 50)], [(0, 0), (3, 0)], [(0, -20), (3, -80)]])
def test_a_line_that_is_flat_or_never_above_zero_still_spans_the_chart(visitor, corners):
    turn = drawn(visitor, chart_of(*corners))

    assert middle(turn.locator(".line"))[0] == pytest.approx(middle(turn.locator(".days"))[0], abs=1)


def test_a_link_opens_apart_from_the_page(visit):
    visitor = visit(viewport=PHONE).sign_in()
    visitor.page.context.route("https://bank.example/**", lambda route: route.fulfill(body="A statement"))
    link = drawn(visitor, STATEMENT | {"link": "https://bank.example/november"}).get_by_role("link")
    expect(link).to_have_accessible_name("November statement bank.example Opens in a new tab")
    check(visitor.page)

    with visitor.page.context.expect_page() as opened:
        link.click()

    expect(opened.value.locator("body")).to_have_text("A statement")
    assert opened.value.evaluate("[window.opener, document.referrer]") == [None, ""]


@pytest.mark.parametrize("address", ["http://bank.example/a", "javascript:void(0)", "//bank.example/a"])
def test_a_link_that_is_not_https_is_only_text(visitor, address):
    turn = drawn(visitor, STATEMENT | {"link": address})

    expect(turn.locator(".prose")).to_have_text(STATEMENT["text"])
    expect(turn.get_by_role("link")).to_have_count(0)
