//! Tabs.

use crate::options::{self, Options};
use crate::wit::types::{Navigated, Outcome, TabInfo, Value};
use crate::wit::{input, navigate, read};
use crate::{Error, Find, Locator, Pending};

/// A tab.
#[derive(Debug, Clone)]
pub struct Page {
    tab: u32,
    context: u32,
    options: Options,
}

impl Page {
    /// The tab that a run starts with.
    pub(crate) fn active() -> Result<Self, Error> {
        let TabInfo { id, context, .. } = find_tab(|tab| tab.active)?;
        Ok(Self { tab: id, context, options: Options::new() })
    }

    /// Its id, for the functions of [`wit`](crate::wit).
    pub fn tab(&self) -> u32 {
        self.tab
    }

    /// The same tab, whose operations and locators take the option `name`, as in `page.with("timeout", 5000)`.
    #[must_use]
    pub fn with(&self, name: &str, value: impl Into<Value>) -> Self {
        Self { options: options::with(&self.options, name, value.into()), ..*self }
    }

    /// Opens a blank tab that shares this one's cookies and storage.
    pub fn new_tab(&self) -> Result<Self, Error> {
        Ok(Self { tab: navigate::new_tab(self.context).wait()?, ..self.clone() })
    }

    /// Closes the tab.
    pub fn close(self) -> Result<(), Error> {
        Ok(navigate::close_tab(self.tab).wait()?)
    }

    /// Opens `url`, and waits until it has loaded.
    pub fn goto(&self, url: &str) -> Result<Navigated, Error> {
        self.start_goto(url).wait()
    }

    /// Starts to open `url`.
    pub fn start_goto(&self, url: &str) -> Pending<Navigated> {
        let operation = navigate::open(self.tab, url, &self.options);
        Pending::new(operation.id(), move || operation.wait())
    }

    /// Goes back in the tab's history.
    pub fn go_back(&self) -> Result<Navigated, Error> {
        Ok(navigate::history(self.tab, "back", &self.options).wait()?)
    }

    /// Loads the page again.
    pub fn reload(&self) -> Result<Navigated, Error> {
        Ok(navigate::history(self.tab, "reload", &self.options).wait()?)
    }

    /// Waits until the URL matches `glob`, and that page has loaded.
    pub fn wait_for_url(&self, glob: &str) -> Result<(), Error> {
        Ok(read::wait_for_url(self.tab, "", glob, &self.options).wait()?)
    }

    /// Presses a key or a chord, on whatever has focus.
    pub fn press(&self, key: &str) -> Result<(), Error> {
        Ok(input::key_press(self.tab, key, &self.options).wait()?)
    }

    /// The URL of its main document.
    pub fn url(&self) -> Result<String, Error> {
        Ok(find_tab(|tab| tab.id == self.tab)?.url)
    }

    /// The title of its main document.
    pub fn title(&self) -> Result<String, Error> {
        self.document().property("title")
    }

    /// Its whole main document, as in `page.document().markdown()`.
    pub fn document(&self) -> Locator {
        self.locator("")
    }
}

impl Find for Page {
    fn locator(&self, selector: &str) -> Locator {
        Locator { tab: self.tab, selector: selector.to_owned(), options: self.options.clone() }
    }
}

fn find_tab(is_wanted: impl Fn(&TabInfo) -> bool) -> Result<TabInfo, Error> {
    let closed = || Error { code: "closed".into(), message: "the tab is closed".into(), outcome: Outcome::NotStarted };
    read::tabs().wait()?.into_iter().find(is_wanted).ok_or_else(closed)
}
