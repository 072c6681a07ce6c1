//! Roles and accessible names, against those in Chromium's own accessibility tree.

use tabwarden::command::Property;

use super::Page;
use crate::support::{Site, headless_shell};

/// Replaces the page with the id, role and name of each element that Chromium exposes.
const REPORT: &str = "<script>
  const elements = [...document.querySelectorAll('[id]:not(form)'), ...card.shadowRoot.querySelectorAll('[id]')];
  const shown = elements.filter((element) => element.checkVisibility({ visibilityProperty: true }));
  const exposed = shown.filter((element) => !element.closest('[aria-hidden=true]'));
  const rows = exposed.map((element) => [element.id, element.computedRole, element.computedName]);
  document.documentElement.textContent = JSON.stringify(rows.filter(([, role]) => role));
</script>";

fn chromiums_view() -> Vec<(String, String, String)> {
    let site = Site::pages(&[("/", &[include_str!("pages/widgets.html"), REPORT].concat())]);
    let profile = tempfile::tempdir().unwrap();
    let output = std::process::Command::new(headless_shell())
        .args(["--no-sandbox", "--enable-blink-features=ComputedAccessibilityInfo", "--dump-dom"])
        .arg(format!("--user-data-dir={}", profile.path().display()))
        .arg(site.url("/"))
        .output()
        .unwrap();
    let html = String::from_utf8(output.stdout).unwrap();
    serde_json::from_str(&html[html.find('[').unwrap()..=html.rfind(']').unwrap()]).unwrap()
}

#[tokio::test]
async fn roles_and_names_are_chromiums() {
    let page = Page::open("widgets.html").await;
    let mut compared = 0;
    let mut differences = Vec::new();
    for (id, role, name) in chromiums_view() {
        if ["generic", "none"].contains(&role.as_str()) || role.starts_with(char::is_uppercase) {
            continue;
        }
        let read = async |property| page.read_all(&format!("#{id}"), property).await.unwrap().concat();
        let ours = (read(Property::Role).await.replace("img", "image"), read(Property::AccessibleName).await);
        if ours != (role, name.trim().to_owned()) {
            differences.push(id);
        }
        compared += 1;
    }
    assert!(compared > 45, "only {compared} elements were compared");
    // These follow Playwright, which gives no name to a term, and names every row by its cells.
    differences.retain(|id| !["term", "r1", "r2"].contains(&id.as_str()));
    assert_eq!(differences, [""; 0]);
}
