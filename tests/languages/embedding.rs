//! The example program that embeds the library.

#[path = "../../examples/embed.rs"]
#[expect(dead_code, reason = "the test stands in for its `main`")]
mod example;

use serde_json::json;
use tabwarden::Host;

use crate::support::{Site, headless_shell};

#[tokio::test(flavor = "multi_thread")]
async fn each_user_has_their_own_policy_limits_and_approver() {
    let checkout = "<form method=post action=/pay><button>Pay $40</button></form>";
    let shop = Site::pages(&[("/", checkout), ("/pay", "<h1>Paid</h1>")]);
    let host = Host::builder().browser(headless_shell()).proxy("").build().unwrap();

    let endings = example::run_all(&host, shop.host().parse().unwrap()).await.unwrap();

    let briefly = Vec::from_iter(endings.iter().map(|end| json!([end["user"], end["value"], end["code"]])));
    let expected = json!([
        ["buyer", "Paid", null],
        ["saver", null, "denied"],
        ["reader", null, "denied"],
        ["spinner", null, "limit"],
    ]);
    assert_eq!(json!(briefly), expected, "{endings:#?}");
    let mut paths = shop.paths();
    paths.sort();
    assert_eq!(paths, ["/", "/", "/", "/pay"]);
}
