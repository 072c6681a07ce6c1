"""Tests of the SDK itself, which `tabwarden test catalogue.wasm` runs."""

from collections.abc import Callable

from tabwarden import Error, Page, TimeoutError


def failure(action: Callable[[], object]) -> Error:
    try:
        action()
    except Error as error:
        return error
    raise AssertionError("it did not fail")


def test_finds_and_reads(page: Page) -> None:
    page.goto("/controls.html", wait_until="load")
    items = page.get_by_role("listitem")
    assert len(items.all()) == 2
    assert items.filter(has_text='>> "CAKES"').inner_text() == items.last.text_content()
    assert items.filter(has=page.get_by_text("Buy", exact=True)).inner_text() == items.first.inner_text()
    assert page.get_by_text("buy", exact=True).count() == 0
    assert page.get_by_role("link").or_(page.get_by_role("button", disabled=True)).count() == 2
    assert page.get_by_role("link").get_attribute("href") == "#tea"
    assert page.get_by_role("link").is_visible() and not page.get_by_text("Sold out").is_enabled()
    assert page.frame_locator("iframe").get_by_role("heading", level=1).inner_text() == "Terms"
    assert [link.text for link in page.links()] == ["Buy"]
    assert page.tables()[0].rows == [["Monday"]]
    assert "[Buy](" in page.markdown()
    assert page.screenshot(full_page=True).startswith(b"\x89PNG")


def test_acts(page: Page) -> None:
    page.goto("/controls.html")
    note, gift = page.get_by_placeholder("note"), page.get_by_label("Gift")
    note.press_sequentially("milk")
    note.press("Backspace")
    assert page.get_by_test_id("note").input_value() == "mil"
    gift.check()
    assert gift.is_checked()
    gift.uncheck()
    assert not gift.is_checked()
    assert page.get_by_label("Size").select_option("Large") == ["l"]
    page.get_by_role("link").click(position={"x": 2, "y": 2})
    page.wait_for_url("**#tea")
    page.go_back()
    page.reload()
    assert page.url.endswith("/controls.html") and page.title() == "Controls"


def test_fails_with_a_code(page: Page) -> None:
    page.goto("/controls.html")
    timeout = failure(lambda: page.get_by_text("absent").hover(timeout=50))
    assert isinstance(timeout, TimeoutError) and timeout.outcome == "not-started"
    assert failure(lambda: page.get_by_role("link").click(hard=True)).code == "invalid"
    assert failure(lambda: page.get_by_label("Receipt").set_input_files("receipt.txt")).code == "denied"
    assert failure(lambda: page.extract({"type": "object"}, prompt="Sum up.")).code == "denied"
    tab = page.new_tab()
    tab.close()
    assert failure(lambda: tab.url).code == "closed"
