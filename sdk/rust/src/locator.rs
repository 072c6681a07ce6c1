//! Elements, named by a selector.

use serde::de::DeserializeOwned;

use crate::options::{self, Options};
use crate::selector::quote;
use crate::wit::input::{self, Choice};
use crate::wit::types::{Link, Table, Value};
use crate::wit::{model, read, upload};
use crate::{Error, Find, Pending, Result, Text};

/// Elements, found afresh by each operation. One that needs a single element waits for it, and fails if several match.
#[derive(Debug, Clone)]
#[must_use]
pub struct Locator {
    pub(crate) tab: u32,
    pub(crate) selector: String,
    pub(crate) options: Options,
}

impl Find for Locator {
    fn locator(&self, selector: &str) -> Self {
        let selector = match self.selector.as_str() {
            "" => selector.to_owned(),
            outer => format!("{outer} >> {selector}"),
        };
        Self { tab: self.tab, selector, options: self.options.clone() }
    }
}

/// Narrowing.
impl Locator {
    /// Its selector, for the functions of [`wit`](crate::wit).
    pub fn selector(&self) -> &str {
        &self.selector
    }

    /// The same elements, whose operations take the option `name`, as in `button.with("force", true).click()`.
    pub fn with(&self, name: &str, value: impl Into<Value>) -> Self {
        Self { options: options::with(&self.options, name, value.into()), ..self.clone() }
    }

    /// One match, counted from 0, or if negative, from the end.
    pub fn nth(&self, place: i32) -> Self {
        self.locator(&format!("nth={place}"))
    }

    /// The first match.
    pub fn first(&self) -> Self {
        self.nth(0)
    }

    /// The matches that have `text` anywhere inside.
    pub fn has_text<'a>(&self, text: impl Into<Text<'a>>) -> Self {
        self.locator(&format!("has-text={}", text.into()))
    }

    /// The matches that have a match of `inner` inside.
    pub fn has(&self, inner: &Self) -> Self {
        self.locator(&format!("has={}", quote(&inner.selector)))
    }

    /// The document of the matched `<iframe>`.
    pub fn content_frame(&self) -> Self {
        self.locator("enter-frame")
    }
}

/// Acting.
impl Locator {
    /// Clicks it.
    pub fn click(&self) -> Result<(), Error> {
        Ok(input::click(self.tab, &self.selector, &self.options).wait()?)
    }

    /// Moves the pointer over it.
    pub fn hover(&self) -> Result<(), Error> {
        Ok(input::hover(self.tab, &self.selector, &self.options).wait()?)
    }

    /// Replaces a field's text.
    pub fn fill(&self, text: &str) -> Result<(), Error> {
        Ok(input::fill(self.tab, &self.selector, text, &self.options).wait()?)
    }

    /// Presses a key for each character.
    pub fn press_sequentially(&self, text: &str) -> Result<(), Error> {
        Ok(input::type_text(self.tab, &self.selector, text, &self.options).wait()?)
    }

    /// Presses a key, such as `Enter`, or a chord, such as `Control+a`.
    pub fn press(&self, key: &str) -> Result<(), Error> {
        Ok(input::press(self.tab, &self.selector, key, &self.options).wait()?)
    }

    /// Ticks or clears a checkbox or radio button.
    pub fn set_checked(&self, checked: bool) -> Result<(), Error> {
        Ok(input::set_checked(self.tab, &self.selector, checked, &self.options).wait()?)
    }

    /// Chooses the option of a `<select>` that has this value or label, and gives the chosen values.
    pub fn select_option(&self, option: &str) -> Result<Vec<String>, Error> {
        let choice = Choice { value_or_label: Some(option.to_owned()), value: None, label: None, index: None };
        Ok(input::select(self.tab, &self.selector, &[choice], &self.options).wait()?)
    }

    /// Drags it onto `target`.
    pub fn drag_to(&self, target: &Self) -> Result<(), Error> {
        Ok(input::drag(self.tab, &self.selector, &target.selector, &self.options).wait()?)
    }

    /// Gives a file input these files, from a folder that `--dir` grants.
    pub fn set_input_files(&self, paths: &[&str]) -> Result<(), Error> {
        let files = Vec::from_iter(paths.iter().map(|&path| upload::File::Path(path.to_owned())));
        Ok(upload::set_files(self.tab, &self.selector, &files, &self.options).wait()?)
    }
}

/// Reading and waiting.
impl Locator {
    /// Waits until it is in `state`: `visible`, `hidden`, `enabled`, `checked` and so on.
    pub fn wait_for(&self, state: &str) -> Result<(), Error> {
        self.start_wait_for(state).wait()
    }

    /// Starts to wait until it is in `state`.
    pub fn start_wait_for(&self, state: &str) -> Pending<()> {
        let operation = read::wait_for(self.tab, &self.selector, state, &self.options);
        Pending::new(operation.id(), move || operation.wait())
    }

    /// Whether it is in `state` now.
    pub fn is(&self, state: &str) -> Result<bool, Error> {
        Ok(read::is(self.tab, &self.selector, state, &self.options).wait()?)
    }

    /// How many match now.
    pub fn count(&self) -> Result<u32, Error> {
        let options = options::with(&self.options, "limit", 0.into());
        Ok(read::query(self.tab, &self.selector, "innerText", &options).wait()?.count)
    }

    /// Its rendered text.
    pub fn inner_text(&self) -> Result<String, Error> {
        self.property("innerText")
    }

    /// The rendered text of all that match now.
    pub fn all_inner_texts(&self) -> Result<Vec<String>, Error> {
        let matches = read::query(self.tab, &self.selector, "innerText", &self.options).wait()?;
        Ok(matches.values.into_iter().map(Option::unwrap_or_default).collect())
    }

    /// A field's value.
    pub fn input_value(&self) -> Result<String, Error> {
        self.property("value")
    }

    /// An attribute, if it has it.
    pub fn get_attribute(&self, name: &str) -> Result<Option<String>, Error> {
        Ok(read::get(self.tab, &self.selector, &format!("attribute:{name}"), &self.options).wait()?)
    }

    /// A property that the WIT lists, such as `innerHtml` or `css:color`.
    pub fn property(&self, name: &str) -> Result<String, Error> {
        Ok(read::get(self.tab, &self.selector, name, &self.options).wait()?.unwrap_or_default())
    }

    /// Its content as Markdown.
    pub fn markdown(&self) -> Result<String, Error> {
        Ok(read::markdown(self.tab, &self.selector, &self.options).wait()?.text)
    }

    /// The links inside it.
    pub fn links(&self) -> Result<Vec<Link>, Error> {
        Ok(read::links(self.tab, &self.selector, &self.options).wait()?)
    }

    /// The tables inside it, as rows.
    pub fn tables(&self) -> Result<Vec<Table>, Error> {
        Ok(read::tables(self.tab, &self.selector, &self.options).wait()?)
    }

    /// Has the user's model read its content into a value that fits a JSON Schema. It needs `--allow-model`.
    pub fn extract<T: DeserializeOwned>(&self, schema: &serde_json::Value) -> Result<T> {
        let answer = model::extract(self.tab, &self.selector, &schema.to_string(), &self.options).wait();
        let answer: serde_json::Value = serde_json::from_str(&answer.map_err(Error::from)?)?;
        Ok(T::deserialize(&answer["value"])?)
    }

    /// A picture of it, as PNG.
    pub fn screenshot(&self) -> Result<Vec<u8>, Error> {
        Ok(read::screenshot(self.tab, &self.selector, &self.options).wait()?)
    }
}
