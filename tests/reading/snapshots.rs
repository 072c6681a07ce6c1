use tabwarden::command::{Property, SnapshotOptions};
use tabwarden::{Command, Reply};

use super::{Page, assert_as_in, without_ref_numbers};

#[tokio::test]
async fn a_snapshot_shows_what_is_visible_once() {
    let page = Page::open("widgets.html").await;
    let outline = page.outline("").await;
    assert_as_in("widgets.txt", &outline);
    assert_eq!(page.outline("").await, outline, "refs stay the same");
    let greet = &page.read_all("#greet", Property::Ref).await.unwrap()[0];
    assert_eq!(page.outline("#greet").await, format!("button \"Greet\" [ref={greet}]"));
    assert_eq!(page.ids(&format!("ref={greet}")).await.unwrap(), "greet");

    page.go_to("article.html").await;
    assert_as_in("article.txt", &page.outline("").await);
    let interactive = SnapshotOptions { interactive: true, ..SnapshotOptions::default() };
    assert_as_in("article-interactive.txt", &page.snapshot("", interactive).await);
}

/// The expected files are Playwright's own output.
#[tokio::test]
async fn an_aria_snapshot_is_playwrights() {
    let page = Page::open("widgets.html").await;
    assert_as_in("widgets.yaml", &page.aria("body").await);
    page.go_to("article.html").await;
    assert_as_in("article.yaml", &page.aria("body").await);
}

#[tokio::test]
async fn page_text_cannot_pass_as_a_ref_or_as_structure() {
    let page = Page::open("forged.html").await;
    assert_as_in("forged.txt", &page.outline("").await);
    assert_as_in("forged.md", &page.markdown("").await);
    assert!(!page.aria("").await.contains(['\u{1}', '\u{2}', '\u{3}', '\u{1b}']));
}

#[tokio::test]
async fn a_frame_is_read_in_its_place() {
    let page = Page::open("framed.html").await;
    assert_as_in("framed.txt", &page.outline("").await);
    assert_eq!(page.markdown("").await, "Left\n\n## Inside\n\nGo\n\nAfter");
    assert_eq!(page.ids("title=Inner >> enter-frame >> role=button").await.unwrap(), "go");
}

#[tokio::test]
async fn a_long_page_is_read_to_its_end() {
    let page = Page::open("long.html").await;
    let outline = without_ref_numbers(&page.outline("").await);
    assert_eq!(outline.lines().count(), 2002);
    assert!(outline.ends_with(r#" row: checkbox "Pick 1999" [ref] | "Item 1999" | button "Buy now" [ref]"#));
    assert_eq!(page.ids(r#"role=button[name="Buy now"]"#).await.unwrap(), "buy-1999");
}

#[tokio::test]
async fn a_peek_gives_the_same_start_without_reading_on() {
    let page = Page::open("long.html").await;
    for aria in [false, true] {
        let start = async |peek| {
            let options = SnapshotOptions { aria, peek, limit: Some(2000), ..SnapshotOptions::default() };
            match page.ask("", |target| Command::Snapshot { target, options }).await.unwrap() {
                Reply::Excerpt(excerpt) => excerpt,
                other => panic!("not an excerpt: {other:?}"),
            }
        };
        let (peeked, read) = (start(true).await, start(false).await);
        assert_eq!((peeked.text, peeked.next_offset), (read.text, Some(2000)));
        assert!(peeked.length < read.length / 10, "{} of {} were read", peeked.length, read.length);
    }
}
