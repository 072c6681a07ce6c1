//! Runs several users' scripts at once on one browser, each under its own policy, limits and approver.
//!
//! ```sh
//! cargo run --example embed
//! ```

use std::net::SocketAddr;
use std::time::Duration;

use anyhow::Result;
use axum::response::Html;
use axum::routing::{get, post};
use serde_json::{Value, json};
use tabwarden::{Answer, Approver, Host, Limits, Policy, Question, Script, Site, async_trait};
use tokio::net::TcpListener;

/// A user of your service, and the script that they sent.
struct User {
    name: &'static str,
    script: &'static str,
    policy: Policy,
    limits: Limits,
    approver: Rule,
}

/// Stands in for a prompt in your own interface: it approves whatever does not mention `refuses`.
#[derive(Default)]
struct Rule {
    refuses: Option<&'static str>,
}

#[async_trait]
impl Approver for Rule {
    async fn approve(&self, question: &Question) -> Answer {
        let is_refused = self.refuses.is_some_and(|word| question.action.contains(word));
        eprintln!("{}: {}", if is_refused { "refused" } else { "approved" }, question.action);
        if is_refused { Answer::No } else { Answer::Once }
    }
}

const BUY: &str = "export default async ({ page, input }) => {
    await page.goto(input.shop);
    await page.getByRole('button', { name: 'Pay' }).click();
    return page.getByRole('heading').innerText();
}";
const SPIN: &str = "export default () => { for (;;); }";

fn users(shop: &Site) -> [User; 4] {
    let user =
        |name, script, policy| User { name, script, policy, limits: Limits::default(), approver: Rule::default() };
    let asking = Policy { ask: vec![shop.clone()], ..Policy::default() };
    let reading = Policy { allow_read: vec![shop.clone()], ..Policy::default() };
    let brief = Limits { cpu: Duration::from_millis(500), ..Limits::default() };
    [
        user("buyer", BUY, asking.clone()),
        User { approver: Rule { refuses: Some("Pay") }, ..user("saver", BUY, asking) },
        user("reader", BUY, reading),
        User { limits: brief, ..user("spinner", SPIN, Policy::default()) },
    ]
}

async fn run(host: Host, user: User, input: Value) -> tabwarden::Result<Value> {
    let session = host.session(user.policy).limits(user.limits).approver(user.approver).build()?;
    host.run(&Script::javascript(user.script), &session, &input).await
}

/// Starts every user's script, then gives how each ended.
pub async fn run_all(host: &Host, shop: SocketAddr) -> Result<Vec<Value>> {
    let input = json!({ "shop": format!("http://{shop}/") });
    let users = users(&shop.to_string().parse()?);
    let runs = users.map(|user| (user.name, tokio::spawn(run(host.clone(), user, input.clone()))));
    let mut endings = Vec::new();
    for (name, run) in runs {
        endings.push(match run.await? {
            Ok(value) => json!({ "user": name, "value": value }),
            Err(error) => json!({ "user": name, "code": error.code, "message": error.message }),
        });
    }
    Ok(endings)
}

#[tokio::main]
async fn main() -> Result<()> {
    let host = Host::builder().build()?;
    for ending in run_all(&host, serve_shop().await?).await? {
        println!("{ending}");
    }
    host.close();
    Ok(())
}

/// A site for the scripts to visit.
async fn serve_shop() -> Result<SocketAddr> {
    let listener = TcpListener::bind("127.0.0.1:0").await?;
    let address = listener.local_addr()?;
    let checkout = Html("<form method=post action=/pay><button>Pay $40</button></form>");
    let shop = axum::Router::new().route("/", get(checkout)).route("/pay", post(Html("<h1>Paid</h1>")));
    tokio::spawn(axum::serve(listener, shop).into_future());
    Ok(address)
}
