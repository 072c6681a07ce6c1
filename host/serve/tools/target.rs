//! The parameters with which a tool names an element.

use std::num::NonZeroU32;

use schemars::JsonSchema;
use serde::Deserialize;

use crate::command::{Code, Error, Result, Target};
use crate::serve::agent::Agent;

#[derive(Deserialize, JsonSchema)]
pub(super) struct Element {
    /// From a snapshot: e12
    r#ref: Option<String>,
    /// If no ref: CSS, text=Save, label=Email, role=button[name="Save"]
    selector: Option<String>,
    /// Which match, from 1
    nth: Option<NonZeroU32>,
}

impl Element {
    pub fn matching(selector: String, nth: Option<NonZeroU32>) -> Self {
        Self { r#ref: None, selector: Some(selector), nth }
    }

    /// The element in the active tab, or that tab's page if none is named.
    pub async fn or_page(&self, agent: &Agent) -> Result<Target> {
        let selector = self.to_selector()?.unwrap_or_default();
        Ok(Target::new(agent.tab().await?, selector))
    }

    /// The element in the active tab.
    pub async fn required(&self, agent: &Agent) -> Result<Target> {
        let selector = self.to_selector()?.ok_or_else(|| Error::invalid("name the element, with ref or selector"))?;
        Ok(Target::new(agent.tab().await?, selector))
    }

    fn to_selector(&self) -> Result<Option<String>> {
        match (filled(&self.r#ref), filled(&self.selector), self.nth) {
            (Some(given), ..) => {
                let name = given.trim_start_matches("ref=");
                if name.strip_prefix('e').is_none_or(|number| number.parse::<u32>().is_err()) {
                    return Err(Error::new(Code::Stale, format!("the ref {given:?} is unknown: refs look like e12")));
                }
                Ok(Some(format!("ref={name}")))
            }
            (None, Some(selector), Some(nth)) => Ok(Some(format!("{selector} >> nth={}", nth.get() - 1))),
            (None, None, Some(_)) => Err(Error::invalid("nth needs a selector")),
            (None, selector, None) => Ok(selector.map(str::to_owned)),
        }
    }
}

/// Some models fill in every parameter, with an empty string for those that they do not mean.
pub(super) fn filled(text: &Option<String>) -> Option<&str> {
    text.as_deref().map(str::trim).filter(|text| !text.is_empty())
}

/// The target in a summary.
pub(super) fn name_of(target: &Target) -> &str {
    if target.selector.is_empty() { "the page" } else { &target.selector }
}
