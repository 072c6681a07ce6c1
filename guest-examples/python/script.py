"""Logs in, searches, reads every page of results, and writes the products to a file."""

import itertools
import json
from dataclasses import asdict, dataclass

from tabwarden import Page, write_file


@dataclass
class Product:
    name: str
    price: str


def main(page: Page, input: dict[str, str]) -> list[Product]:
    page.goto("/")
    page.get_by_label("User").fill(input["user"])
    page.get_by_label("Password").fill(input["password"])
    page.get_by_role("button", name="Log in").click()
    page.get_by_label("Product").fill(input["query"])
    page.get_by_role("button", name="Search").click()

    products: list[Product] = []
    next_link = page.get_by_role("link", name="Next")
    for number in itertools.count(1):
        page.get_by_role("heading", name=f"Page {number}", exact=True).wait_for()
        names = page.locator(".name").all_inner_texts()
        prices = page.locator(".price").all_inner_texts()
        products += [Product(name, price) for name, price in zip(names, prices, strict=True)]
        if next_link.count() == 0:
            break
        next_link.click()

    write_file(input["file"], json.dumps([asdict(product) for product in products]))
    return products
