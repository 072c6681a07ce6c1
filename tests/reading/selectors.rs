//! Each expected list is what Playwright gives on the same page, once the form's fields no longer shadow its members.

use tabwarden::command::{Code, Property, State};
use tabwarden::{Command, Reply};

use super::Page;

const MATCHES: &[(&str, &str)] = &[
    // CSS
    ("#card button", "greet"),
    ("#card > *", "slotted unslotted who-label who greet out"),
    ("form > input[type=search], h1", "h1 search"),
    ("ul >> ul li", ""),
    ("#fruit >> > li", "apple pear plum"),
    ("#apple >> + li", "pear"),
    ("#apple >> :scope ~ li button", "buy-pear"),
    ("#fruit li:not(:has(button))", "plum"),
    ("div:has(#who)", "card"),
    ("dt:has(+ dd:text('42'))", "term"),
    ("p:has-text('log in'):visible", "p1 p2"),
    (":text-is('Log in')", "p1 p2"),
    (r":text-matches('\\d+ KG', 'i')", "weight"),
    (":nth-match(li, 2) button", "buy-pear"),
    // Text
    ("text=log in", "p1 p2 p3"),
    (r#"text="Log in"s"#, "p1"),
    (r#""Log in""#, "p1 p2"),
    (r#"text="with a key"s"#, "key"),
    ("text=/^log in$/i", "p3"),
    ("text=send now", "send"),
    ("text=in shadow", "out"),
    ("text=unseen words", ""),
    ("text=Widgets", ""),
    // Labels and attributes
    ("label=email", "mail"),
    (r#"label="Name"s"#, "who"),
    ("label=draft", "delete"),
    ("placeholder=YOU@", "mail"),
    ("alt=/^Pr/", "printer"),
    (r#"title="Find"s"#, "search"),
    (r#"testid="finder"s"#, "search"),
    ("data-testid=find", ""),
    ("id=who", "who"),
    // Roles
    (r#"role=button[name="Delete draft"]"#, "delete"),
    (r#"role=button[name="delete"]"#, ""),
    (r#"role=button[name*="PRINT" i][pressed]"#, "print"),
    (r#"role=button[name="Starred Inbox (3)"][expanded=false]"#, "inbox"),
    ("role=button[name=/^(kept|greet)$/i]", "kept greet"),
    ("role=button[name=Ghost]", ""),
    ("role=button[name=Ghost][include-hidden]", "ghost unseen"),
    ("role=button[description=draft]", "close"),
    ("role=button[disabled]", "off"),
    ("role=radio[disabled]", "free"),
    ("role=checkbox[checked=mixed]", "mixed"),
    ("role=heading[level=3]", "h3"),
    ("role=option[selected]", "large"),
    ("role=combobox", "city size"),
    ("role=listitem", "apple pear plum"),
    ("role=rowheader", "nails"),
    ("role=form[name=Account]", "form"),
    // XPath, filters and sets
    ("#fruit >> //button >> ..", "apple pear"),
    ("(//li)[2]", "pear"),
    ("role=button >> nth=-1", "greet"),
    ("li >> nth=9", ""),
    ("p >> visible=false", "p3"),
    ("li >> has-text=buy >> has-not-text=/Apple/", "pear"),
    (r#"li >> has="role=button" >> has-not="id=buy-pear""#, "apple"),
    (r#"role=button >> and="[title]""#, "icon"),
    (r#"dd >> or="h1" >> or="dd""#, "h1 weight"),
];

#[tokio::test]
async fn selectors_match_what_playwright_matches() {
    let page = Page::open("widgets.html").await;
    for (selector, ids) in MATCHES {
        assert_eq!(page.ids(selector).await.as_deref(), Ok(*ids), "{selector}");
    }

    for (selector, cause) in [
        ("a:hoover", "not a valid selector"),
        ("text=/(/", "Invalid regular expression"),
        ("//li[", "not a valid XPath"),
        ("//li:visible", "invalid selector"),
        ("xpath=count(//li)", "gives a value"),
        ("role=link[checked]", "has no \"checked\" state"),
    ] {
        let error = page.ids(selector).await.unwrap_err();
        assert!(error.code == Code::Invalid && error.message.contains(cause), "{selector}: {error}");
    }
}

#[tokio::test]
async fn states_and_values_follow_a_label_to_its_control() {
    let page = Page::open("widgets.html").await;
    let is = async |selector, state| page.ask(selector, |target| Command::Is { target, state }).await;
    for (selector, state, expected) in [
        ("#form", State::Visible, true),
        ("#boxless", State::Visible, true),
        ("#unseen", State::Visible, false),
        ("#folded", State::Hidden, true),
        ("#unslotted", State::Hidden, true),
        ("text=Free", State::Disabled, true),
        ("#off", State::Enabled, false),
        ("#mail-label", State::Editable, true),
        ("#search", State::Editable, false),
        ("#keep", State::Checked, true),
        ("#mixed", State::Unchecked, true),
        ("#mail", State::Focused, false),
        ("#h1", State::InViewport, true),
        ("#far", State::InViewport, false),
    ] {
        assert_eq!(is(selector, state).await, Ok(Reply::Flag(expected)), "{selector} {state:?}");
    }
    assert_eq!(is("#h1", State::Checked).await.unwrap_err().code, Code::Invalid);
    assert_eq!(is("#h1", State::Editable).await.unwrap_err().code, Code::Invalid);

    assert_eq!(page.read_all("text=Keep for", Property::Value).await.unwrap(), ["7"]);
    assert_eq!(page.read_all("#h1", Property::Value).await.unwrap_err().code, Code::Invalid);
    assert!(page.read_all("#form", Property::InnerText).await.unwrap()[0].starts_with("Email"));
}

#[tokio::test]
async fn a_very_deep_page_overflows_nothing() {
    let page = Page::open("deep.html").await;
    assert_eq!(page.ids("text=bottom").await.unwrap(), "hidden-leaf leaf");
    assert_eq!(page.ids("#hidden div div div:text('bottom')").await.unwrap(), "hidden-leaf");
    assert_eq!(page.ids("role=button[name=bottom][include-hidden]").await.unwrap(), "hidden shown");
    assert_eq!(page.aria("").await, r#"- button "bottom""#);
    assert_eq!(super::without_ref_numbers(&page.outline("").await), r#"button "bottom" [ref]"#);
    assert_eq!(page.markdown("").await, "bottom");
}
