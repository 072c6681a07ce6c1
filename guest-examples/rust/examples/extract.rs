//! Has a model read a page into a struct. The host checks the answer against the schema.
//!
//! ```sh
//! tabwarden run "$(./build.sh extract)" --serve site --input '"/?query=tea"' --allow-model
//! ```

use serde::{Deserialize, Serialize};
use serde_json::json;
use tabwarden_sdk::{Page, Result, script};

script!(list_products);

#[derive(Deserialize, Serialize)]
struct Listing {
    products: Vec<String>,
}

fn list_products(page: &Page, url: String) -> Result<Listing> {
    page.goto(&url)?;
    let schema = json!({
        "type": "object",
        "properties": { "products": { "type": "array", "items": { "type": "string" } } },
        "required": ["products"],
        "additionalProperties": false,
    });
    page.document().with("prompt", "List the names of the products.").extract(&schema)
}
