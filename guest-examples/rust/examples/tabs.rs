//! Loads several URLs at once, each in its own tab, and gives their titles.
//!
//! ```sh
//! tabwarden run "$(./build.sh tabs)" --serve site --input '["/?query=tea", "/?query=coffee"]'
//! ```

use tabwarden_sdk::{Page, Result, script};

script!(titles);

fn titles(page: &Page, urls: Vec<String>) -> Result<Vec<String>> {
    let mut loading = Vec::new();
    for url in urls {
        let tab = page.new_tab()?;
        loading.push((tab.start_goto(&url), tab));
    }

    let mut titles = Vec::new();
    for (navigation, tab) in loading {
        navigation.wait()?;
        titles.push(tab.title()?);
    }
    Ok(titles)
}
