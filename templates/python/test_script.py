from script import main
from tabwarden import Page


def test_finds_tea(page: Page) -> None:
    found = main(page, {"query": "tea"})
    assert found == ["Green tea", "Black tea"], f"found {found}"
