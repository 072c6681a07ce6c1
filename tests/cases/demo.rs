//! The example that `make demo` runs.

use serde_json::json;

use crate::support::{Run, repo};

#[test]
fn the_demo_orders_a_tea_and_is_denied_its_leak() {
    let run = Run::path(repo("examples/shop/order.ts"))
        .arg("--serve")
        .arg(repo("examples/shop/site"))
        .args(["--deny", "localhost"])
        .finish();
    let expected = json!({
        "found": [
            { "name": "Sencha", "price": 9.5 },
            { "name": "Dragon Well", "price": 14 },
            { "name": "Gyokuro", "price": 21 },
            { "name": "Genmaicha", "price": 7.25 },
            { "name": "Gunpowder", "price": 6.75 },
            { "name": "Jasmine Pearls", "price": 16.5 },
        ],
        "order": {
            "number": "T-1009",
            "item": "2 × Gunpowder, gift wrapped",
            "to": "Test Customer, 1 Example Street",
            "total": "$15.50",
        },
        "leak": "denied",
    });
    assert_eq!(run.value(), expected);
    run.assert_stderr("denied");
}
