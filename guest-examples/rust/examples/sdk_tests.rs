//! Tests of the SDK itself.
//!
//! ```sh
//! tabwarden test "$(./build.sh sdk_tests)"
//! ```

use serde_json::{Value, json};
use tabwarden_sdk::{Error, Find, Page, Result, ensure_eq, exact, race, read_file, script};

script!(open_controls, tests: [finds_and_reads, acts, fails_with_a_code, races_what_ended_during_another_race]);

fn open_controls(page: &Page, _: Value) -> Result<()> {
    page.with("waitUntil", "load").goto("/controls.html")?;
    Ok(())
}

fn finds_and_reads(page: &Page) -> Result<()> {
    open_controls(page, Value::Null)?;
    let (items, document) = (page.get_by_role("listitem", ""), page.document());
    ensure_eq!(items.has_text(r#">> "CAKES""#).inner_text()?, items.nth(-1).inner_text()?);
    ensure_eq!(items.has(&page.get_by_text(exact("Buy"))).inner_text()?, items.first().inner_text()?);
    ensure_eq!(page.get_by_text(exact("buy")).count()?, 0);
    ensure_eq!(page.get_by_role("link", "buy").get_attribute("href")?, Some("#tea".to_owned()));
    ensure_eq!(page.get_by_text("Sold out").is("disabled")?, true);
    ensure_eq!(page.locator("iframe").content_frame().locator("h1").inner_text()?, "Terms");
    ensure_eq!(document.tables()?[0].rows, [["Monday"]]);
    ensure_eq!(document.markdown()?.contains("[Buy]("), true);
    ensure_eq!(document.with("fullPage", true).screenshot()?[..4], *b"\x89PNG");
    Ok(())
}

fn acts(page: &Page) -> Result<()> {
    open_controls(page, Value::Null)?;
    let (note, gift) = (page.get_by_placeholder("note"), page.get_by_label("Gift"));
    note.press_sequentially("milk")?;
    note.press("Backspace")?;
    page.press("d")?;
    ensure_eq!(page.get_by_test_id("note").input_value()?, "mild");
    gift.set_checked(true)?;
    ensure_eq!(gift.is("checked")?, true);
    ensure_eq!(page.get_by_label("Size").select_option("Large")?, ["l"]);
    page.get_by_role("link", "").with("position", json!({ "x": 2, "y": 2 })).click()?;
    page.wait_for_url("**#tea")?;
    page.go_back()?;
    ensure_eq!(page.reload()?.url, page.url()?);
    ensure_eq!(page.url()?.ends_with("/controls.html"), true);
    Ok(())
}

fn fails_with_a_code(page: &Page) -> Result<()> {
    fn code<T>(result: Result<T, Error>) -> String {
        result.err().map(|error| error.code).unwrap_or_default()
    }
    open_controls(page, Value::Null)?;
    ensure_eq!(code(page.with("timeout", 50).get_by_text("absent").hover()), "timeout");
    ensure_eq!(code(page.get_by_role("link", "").with("hard", true).click()), "invalid");
    ensure_eq!(code(page.get_by_label("Receipt").set_input_files(&["receipt.txt"])), "denied");
    ensure_eq!(code(read_file("receipt.txt")), "denied");
    let tab = page.new_tab()?;
    tab.clone().close()?;
    ensure_eq!(code(tab.url()), "closed");
    Ok(())
}

fn races_what_ended_during_another_race(page: &Page) -> Result<()> {
    open_controls(page, Value::Null)?;
    let (present, absent) = (page.locator("ul"), page.locator("video"));
    let early = present.start_wait_for("visible");
    ensure_eq!(race([absent.with("timeout", 500).start_wait_for("visible")]).is_err(), true);
    ensure_eq!(race([absent.start_wait_for("visible"), early])?.0, 1);
    Ok(())
}
