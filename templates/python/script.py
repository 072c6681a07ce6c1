from tabwarden import Page


def main(page: Page, input: dict[str, str]) -> list[str]:
    """Gives the names of the products that match the query."""
    page.goto("/")
    page.get_by_label("Product").fill(input["query"])
    page.get_by_role("button", name="Search").click()
    page.get_by_role("status").wait_for()
    return page.get_by_role("listitem").all_inner_texts()
