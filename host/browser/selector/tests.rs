use serde_json::{Value, json};

use super::{MAX_BYTES, Selector, Start};
use crate::command::Code;

fn steps(source: &str) -> Value {
    Selector::parse(source).unwrap().hops.pop().unwrap()
}

fn random(rng: &mut fastrand::Rng, pieces: &[&str]) -> String {
    (0..rng.usize(..12)).map(|_| pieces[rng.usize(..pieces.len())]).collect()
}

#[test]
fn splits_where_it_enters_frames() {
    assert_eq!(Selector::parse(" ").unwrap(), Selector { start: Start::Main, hops: vec![json!([])] });
    assert_eq!(Selector::parse("frame=3").unwrap(), Selector { start: Start::Frame(3), hops: vec![json!([])] });
    assert_eq!(
        Selector::parse("ref=e12 >> enter-frame >> iframe >> nth=-1>>enter-frame").unwrap(),
        Selector { start: Start::Ref(12), hops: vec![json!([]), steps("iframe >> nth=-1"), json!([])] }
    );
}

#[test]
fn an_inner_selector_may_repeat_the_way_to_its_frame() {
    assert_eq!(steps(r##"#f >> enter-frame >> a >> or="#f >> enter-frame >> b""##), steps(r#"a >> or="b""#));
}

#[test]
fn reads_each_form_of_text_pattern() {
    for (source, pattern) in [
        ("text=it's here >> nth=0", json!({"kind": "contains", "text": "it's here"})),
        (r#"text="Hi" she said"#, json!({"kind": "contains", "text": "\"Hi\" she said"})),
        ("text=/usr/bin", json!({"kind": "contains", "text": "/usr/bin"})),
        (r#"label="a"s"#, json!({"kind": "exact", "text": "a"})),
        (r"'it\'s'", json!({"kind": "quoted", "text": "it's"})),
        (r#"has-text=/[/]">>\//i >> nth=0"#, json!({"kind": "regex", "source": r#"[/]">>\/"#, "flags": "i"})),
    ] {
        assert_eq!(steps(source)[0]["pattern"], pattern, "{source}");
    }
}

#[test]
fn leaves_to_the_browser_only_what_it_reads_alike() {
    for source in ["a > b, c", r"#\31 0 [x='>>']", "li:nth-child(2n + 1):not(.a)", "dt:has(+ dd)"] {
        assert_eq!(steps(source)[0]["native"], source);
    }
    for source in ["> a", ":scope a", "a:visible", "a:has(:scope > b)", "a:has(b:has(c))", "a:not(:text('x'))"] {
        assert_eq!(steps(source)[0]["native"], Value::Null, "{source}");
    }
}

#[test]
fn an_error_names_its_cause() {
    for (source, cause) in [
        ("a >>", "expected a CSS selector at the end"),
        ("a[href", "`[` is never closed"),
        ("a:has-text(Save)", "expected a quoted string"),
        ("a:near(b)", ":near() is not offered"),
        ("a, 1", "expected `>>`"),
        (":nth-match(a, 0)", "a position, from 1"),
        ("txet=Save", "there is no txet= selector"),
        ("text=", "expected a text"),
        ("nth=first", "a whole number"),
        ("ref=12", "looks like e12"),
        ("a >> ref=e1", "only be the first part"),
        ("role=button[nmae=x]", "not \"nmae\""),
        ("role=tab[selected=mixed]", "selected cannot be"),
        (r#"a >> has="iframe >> enter-frame >> b""#, "a frame or ref of its own"),
        (&":is(".repeat(5000), "nested more than"),
        (&"a ".repeat(5000), "combinators in a row"),
        (&"a".repeat(MAX_BYTES + 1), "over the limit"),
    ] {
        let error = Selector::parse(source).unwrap_err();
        assert_eq!(error.code, Code::Invalid);
        assert!(error.message.contains(cause) && error.message.len() < 400, "{error}");
    }
}

const PIECES: &[&str] = &[
    ">>",
    ">",
    " ",
    "\"",
    "'",
    "\\",
    "/",
    "[",
    "]",
    "(",
    ")",
    ",",
    "=",
    "a",
    "i",
    "1",
    "é",
    "😀",
    "\n",
    "\0",
    "\u{a0}",
    ":is(",
    ":text(",
    ":nth-match(",
    "text=",
    "role=a",
    "[name",
    "has=",
    "ref=e",
    "xpath=",
    "enter-frame",
    "#",
    "..",
];

#[test]
fn any_text_stays_text_once_quoted() {
    let mut rng = fastrand::Rng::with_seed(1);
    for _ in 0..2000 {
        let text = random(&mut rng, PIECES);
        let inner = format!("text={}s", json!(text));
        let parsed = steps(&format!("role=link[name*={} i] >> has={} >> nth=1", json!(text), json!(inner)));
        assert_eq!(parsed[0]["name"]["text"], text);
        assert_eq!(parsed[1]["steps"], json!([{"kind": "text", "pattern": {"kind": "exact", "text": text}}]));
        assert_eq!(parsed[2], json!({"kind": "nth", "index": 1}));
    }
}

#[test]
fn any_input_parses_or_fails_in_one_line() {
    let mut rng = fastrand::Rng::with_seed(2);
    for _ in 0..20_000 {
        match Selector::parse(&random(&mut rng, PIECES)) {
            Ok(selector) => assert!(!selector.hops.is_empty() && selector.hops.iter().all(Value::is_array)),
            Err(error) => assert!(error.code == Code::Invalid && !error.message.contains('\n'), "{error}"),
        }
    }
}
