//! Logs in, searches, reads every page of results, and writes the products to a file.

use serde::{Deserialize, Serialize};
use tabwarden_sdk::{Find, Page, Result, exact, script, write_file};

script!(list_products);

#[derive(Deserialize)]
struct Input {
    user: String,
    password: String,
    query: String,
    file: String,
}

#[derive(Serialize)]
struct Product {
    name: String,
    price: String,
}

fn list_products(page: &Page, input: Input) -> Result<Vec<Product>> {
    page.goto("/")?;
    page.get_by_label("User").fill(&input.user)?;
    page.get_by_label("Password").fill(&input.password)?;
    page.get_by_role("button", "Log in").click()?;
    page.get_by_label("Product").fill(&input.query)?;
    page.get_by_role("button", "Search").click()?;

    let mut products = Vec::new();
    let next = page.get_by_role("link", "Next");
    for number in 1.. {
        page.get_by_role("heading", exact(&format!("Page {number}"))).wait_for("visible")?;
        let names = page.locator(".name").all_inner_texts()?;
        let prices = page.locator(".price").all_inner_texts()?;
        products.extend(names.into_iter().zip(prices).map(|(name, price)| Product { name, price }));
        if next.count()? == 0 {
            break;
        }
        next.click()?;
    }

    write_file(&input.file, serde_json::to_vec(&products)?)?;
    Ok(products)
}
