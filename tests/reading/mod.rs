//! Selectors, and everything that reads a page.

mod extraction;
mod names;
mod selectors;
mod snapshots;

use tabwarden::command::{NavigateOptions, Property, Range, SnapshotOptions, Target};
use tabwarden::{Command, Host, Policy, Reply, Result, Session};

use crate::support::{HANG, Site, headless_shell, repo};

/// A tab that may read the files in `pages/`, and no more.
struct Page {
    session: Session,
    tab: u32,
    site: Site,
}

impl Page {
    async fn open(name: &str) -> Self {
        let site = Site::folder(repo("tests/reading/pages"));
        let policy = Policy { allow_read: vec![site.host().parse().unwrap()], ..Policy::default() };
        let session = Host::builder().browser(headless_shell()).build().unwrap().session(policy).build().unwrap();
        let Reply::Tabs(tabs) = session.execute(Command::Tabs.within(HANG)).await.unwrap() else { panic!("no tabs") };
        let page = Self { session, tab: tabs[0].id, site };
        page.go_to(name).await;
        page
    }

    async fn go_to(&self, name: &str) {
        let url = self.site.url(&format!("/{name}"));
        self.ask("", |target| Command::Navigate { target, url, options: NavigateOptions::default() }).await.unwrap();
    }

    async fn ask(&self, selector: &str, command: impl FnOnce(Target) -> Command) -> Result<Reply> {
        self.session.execute(command(Target::new(self.tab, selector)).within(HANG)).await
    }

    /// A property of each match, with an absent one as an empty text.
    async fn read_all(&self, selector: &str, property: Property) -> Result<Vec<String>> {
        match self.ask(selector, |target| Command::Query { target, property, limit: None }).await? {
            Reply::Matches(matches) => Ok(matches.values.into_iter().map(Option::unwrap_or_default).collect()),
            other => panic!("not matches: {other:?}"),
        }
    }

    async fn ids(&self, selector: &str) -> Result<String> {
        Ok(self.read_all(selector, Property::Attribute("id".into())).await?.join(" "))
    }

    async fn excerpt(&self, selector: &str, command: impl FnOnce(Target) -> Command) -> String {
        match self.ask(selector, command).await.unwrap() {
            Reply::Excerpt(excerpt) => excerpt.text,
            other => panic!("not an excerpt: {other:?}"),
        }
    }

    async fn snapshot(&self, selector: &str, options: SnapshotOptions) -> String {
        self.excerpt(selector, |target| Command::Snapshot { target, options }).await
    }

    async fn outline(&self, selector: &str) -> String {
        self.snapshot(selector, SnapshotOptions::default()).await
    }

    async fn aria(&self, selector: &str) -> String {
        self.snapshot(selector, SnapshotOptions { aria: true, ..SnapshotOptions::default() }).await
    }

    async fn markdown(&self, selector: &str) -> String {
        self.excerpt(selector, |target| Command::Markdown { target, range: Range::default() }).await
    }

    async fn text(&self, selector: &str) -> String {
        self.excerpt(selector, |target| Command::Text { target, range: Range::default() }).await
    }
}

/// Compares with a file in `expected/`. A `.txt` one is a snapshot, whose refs may have any numbers.
#[track_caller]
fn assert_as_in(file: &str, actual: &str) {
    let expected = std::fs::read_to_string(repo("tests/reading/expected").join(file)).unwrap();
    let actual = if file.ends_with(".txt") { without_ref_numbers(actual) } else { actual.to_owned() };
    assert!(actual == expected.trim_end(), "{file} differs from:\n{actual}");
}

fn without_ref_numbers(text: &str) -> String {
    regex::Regex::new(r"\[ref=e\d+\]").unwrap().replace_all(text, "[ref]").into_owned()
}
