//! The driver's promises that the page cases cannot show: the input queue, refs, and what the host leaves behind.

mod leftovers;

use futures_util::future::try_join_all;
use serde_json::json;
use tabwarden::command::{Action, Code, NavigateOptions, Outcome, PointerOptions, Property, Target};
use tabwarden::{Command, Host, Policy, Reply, Result, Session};

use crate::support::{HANG, Run, Site, browsers, headless_shell};

struct Tab {
    session: Session,
    id: u32,
    site: Site,
}

impl Tab {
    async fn showing(html: &str) -> Self {
        let site = Site::pages(&[("/", html)]);
        let policy = Policy { allow: vec![site.host().parse().unwrap()], ..Policy::default() };
        let session = Host::builder().browser(headless_shell()).build().unwrap().session(policy).build().unwrap();
        let Reply::Tabs(tabs) = session.execute(Command::Tabs.within(HANG)).await.unwrap() else { panic!("no tabs") };
        let tab = Self { session, id: tabs[0].id, site };
        tab.load().await;
        tab
    }

    async fn load(&self) {
        let (url, options) = (self.site.url("/"), NavigateOptions::default());
        self.ask("", |target| Command::Navigate { target, url, options }).await.unwrap();
    }

    async fn ask(&self, selector: &str, command: impl FnOnce(Target) -> Command) -> Result<Reply> {
        self.session.execute(command(Target::new(self.id, selector)).within(HANG)).await
    }

    async fn act(&self, selector: &str, action: Action) -> Result<Reply> {
        self.ask(selector, |target| Command::Act { target, action }).await
    }

    async fn get(&self, selector: &str, property: Property) -> String {
        match self.ask(selector, |target| Command::Get { target, property }).await {
            Ok(Reply::Text(Some(text))) => text,
            other => panic!("no text: {other:?}"),
        }
    }
}

fn click() -> Action {
    Action::Click { options: PointerOptions::default() }
}

#[tokio::test]
async fn concurrent_actions_never_interleave() {
    let tab = Tab::showing("<input id=a><input id=b><input id=c><input id=d>").await;
    let fields = ["a", "b", "c", "d"].map(|name| (format!("#{name}"), name.repeat(12)));
    let typed = fields.iter().map(|(field, text)| tab.act(field, Action::Type { text: text.clone(), delay: 1.0 }));
    try_join_all(typed).await.unwrap();
    for (field, text) in fields {
        assert_eq!(tab.get(&field, Property::Value).await, text);
    }
}

#[tokio::test]
async fn an_action_that_waits_for_its_element_does_not_hold_the_queue() {
    let tab =
        Tab::showing("<button id=show onclick='late.hidden = false'>Show</button><button id=late hidden>Late</button>");
    let tab = tab.await;
    tokio::try_join!(tab.act("#late", click()), tab.act("#show", click())).unwrap();
}

#[tokio::test]
async fn a_ref_means_one_element_and_never_another() {
    let tab = Tab::showing("<button onclick='this.replaceWith(this.cloneNode(true))'>Swap</button>").await;
    let first = tab.get("button", Property::Ref).await;
    assert_eq!(tab.get("text=Swap", Property::Ref).await, first);
    tab.act(&format!("ref={first}"), click()).await.unwrap();
    let second = tab.get("button", Property::Ref).await;
    tab.load().await;
    let third = tab.get("button", Property::Ref).await;
    assert!(first != second && second != third && first != third);
    for gone in [first, second] {
        let error = tab.act(&format!("ref={gone}"), click()).await.unwrap_err();
        assert_eq!((error.code, error.outcome), (Code::Stale, Outcome::NotStarted));
    }
}

#[test]
fn errors_carry_their_evidence() {
    let site = Site::pages(&[(
        "/",
        "<button>Pay</button><b>Twin</b><b>Twin</b><div class=cookie-banner style='position:fixed;inset:0'>We use</div>",
    )]);
    let body = "await page.goto(input);
        console.log(await page.getByText('Twin').click().catch((error) => error.message));
        await page.getByRole('button', { name: 'Pay' }).click({ timeout: 3000 });";
    let run = Run::body(body).allow(&site).input(site.url("/")).finish();
    run.assert_status(1).assert_stderr("2 elements match").assert_stderr("1) <b>Twin</b>");
    run.assert_stderr(r#"<div class="cookie-banner">We use</div> covers it"#)
        .assert_stderr("no input reached the page");
}

#[test]
fn closed_tabs_do_not_count_toward_the_limit() {
    let site = Site::pages(&[]);
    let body = "for (let n = 0; n < 5; n++) await (await context.newPage()).close();
        await context.newPage();
        return context.newPage().catch((error) => error.code);";
    assert_eq!(Run::body(body).allow(&site).args(["--max-tabs", "2"]).finish().value(), "limit");
}

#[test]
fn input_aimed_at_a_frame_goes_into_it_and_a_drag_needs_no_data() {
    let site = Site::pages(&[
        (
            "/",
            "<iframe src=/inner></iframe><p draggable=true>Card</p>
             <h1 ondragover='return false' ondrop='this.textContent = `dropped`'>Bin</h1>",
        ),
        ("/inner", "<textarea style='position:fixed;inset:0;width:100%;height:100%'></textarea>"),
    ]);
    let body = "await page.goto(input);
        await page.locator('iframe').click();
        await page.locator('iframe').press('x');
        await page.getByText('Card').dragTo(page.locator('h1'));
        return [await page.frameLocator('iframe').locator('textarea').inputValue(), await page.innerText('h1')];";
    for browser in browsers() {
        let run = Run::body(body).allow(&site).input(site.url("/")).browser(browser);
        assert_eq!(run.finish().value(), json!(["x", "dropped"]));
    }
}
