use serde_json::{Value, json};
use tabwarden::command::{Form, Property};
use tabwarden::{Command, Reply};

use super::{Page, assert_as_in};

async fn form(page: &Page, selector: &str, include_hidden: bool) -> Form {
    match page.ask(selector, |target| Command::Form { target, include_hidden }).await.unwrap() {
        Reply::Form(form) => form,
        other => panic!("not a form: {other:?}"),
    }
}

#[tokio::test]
async fn an_article_reads_as_markdown_text_links_and_tables() {
    let page = Page::open("article.html").await;
    assert_as_in("article.md", &page.markdown("").await);
    assert_eq!([page.text("").await], *page.read_all("body", Property::InnerText).await.unwrap());

    let links = page.ask("", |target| Command::Links { target }).await.unwrap();
    assert_eq!(
        json!(links)["links"],
        json!([
            {"text": "sea", "href": "https://example.com/docs/sea%20(1).html"},
            {"text": "door", "href": "https://example.com/secret"},
            {"text": "Neap", "href": "https://example.com/docs/#neap"},
            {"text": "Brest", "href": "https://example.com/brest"},
            {"text": "", "href": "https://example.com/next"},
        ])
    );

    let tables = page.ask("", |target| Command::Tables { target }).await.unwrap();
    assert_eq!(
        json!(tables)["tables"],
        json!([{
            "caption": "Heights",
            "headers": ["Port", "Metres High", "Metres Low"],
            "rows": [["Brest", "7 | 8", ""], ["Brest", "Unknown", "2"]],
        }])
    );
}

#[tokio::test]
async fn text_follows_shadow_roots_and_slots() {
    let page = Page::open("widgets.html").await;
    assert_eq!(page.text("#card").await, "Name Greet\n\nIn shadow");
    assert_eq!(page.text("#greet").await, "Greet");
    assert_eq!(page.text("#p3").await, "");
    assert!(
        page.text("").await.ends_with("Item\tLeft\nNails\t9\nOne\nTwo\nMore\nAll\nName Greet\n\nIn shadow\n\nLast")
    );
}

#[tokio::test]
async fn form_state_gives_each_field_with_its_error() {
    let page = Page::open("form.html").await;
    let shown = form(&page, "#signup", false).await;
    let fields: Vec<Value> =
        shown.fields.iter().map(|f| json!([f.label, f.kind, f.value, f.checked, f.error])).collect();
    assert_eq!(
        json!(fields),
        json!([
            ["Email", "text", "ada@", false, "Not an address."],
            ["Age", "number", "", false, "Enter an age."],
            ["Password", "password", "[redacted]", false, ""],
            ["Repeat", "text", "[redacted]", false, ""],
            ["", "password", "[redacted]", false, ""],
            ["Tags", "select-multiple", "a, b", false, ""],
            ["News", "switch", "", true, ""],
            ["Terms", "checkbox", "on", true, ""],
        ])
    );
    assert_eq!(shown.errors, ["Two fields need attention.", "Enter an age.", "Not an address."]);
    let [email, _, password, repeat, pin, ..] = &shown.fields[..] else { panic!("too few fields") };
    assert!(email.invalid && password.required && !password.invalid && repeat.read_only && pin.disabled);

    let hidden: Vec<_> = form(&page, "", true).await.fields.into_iter().filter(|field| !field.visible).collect();
    assert_eq!(hidden.iter().map(|field| (&*field.name, &*field.value)).collect::<Vec<_>>(), [("token", "t0")]);
}

#[tokio::test]
async fn a_password_is_in_no_reading_of_the_page() {
    let page = Page::open("form.html").await;
    let ambiguous = page.ask("[type=password]", |target| Command::Find { target }).await.unwrap_err();
    assert!(ambiguous.message.contains("type=\"password\"") && !ambiguous.message.contains("hunter2"), "{ambiguous}");
    for reading in [
        page.outline("").await,
        page.aria("").await,
        page.markdown("").await,
        page.read_all("button", Property::AccessibleName).await.unwrap().concat(),
        format!("{:?}", page.ask("", |target| Command::Tables { target }).await),
        format!("{:?}", form(&page, "", true).await),
    ] {
        assert!(reading.contains("redacted") && !reading.contains("hunter2"), "{reading}");
    }
}
