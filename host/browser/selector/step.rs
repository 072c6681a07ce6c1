//! A parsed selector, in the form that `page/step.ts` describes to the page.

use serde::Serialize;
use serde_json::{Map, Value};

/// One part of a selector: it takes the elements found so far to the next ones.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub(super) enum Step {
    /// `native` is the source, if the browser's own engine gives it the same meaning.
    Css {
        list: Vec<Complex>,
        native: Option<String>,
    },
    Xpath {
        path: String,
    },
    Text {
        pattern: Pattern,
    },
    Label {
        pattern: Pattern,
    },
    Attribute {
        name: &'static str,
        pattern: Pattern,
    },
    Role(RoleQuery),
    Nth {
        index: i32,
    },
    Visible {
        wanted: bool,
    },
    HasText {
        pattern: Pattern,
        wanted: bool,
    },
    Has {
        steps: Vec<Step>,
        wanted: bool,
    },
    And {
        steps: Vec<Step>,
    },
    Or {
        steps: Vec<Step>,
    },
}

/// What a text must look like.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub(super) enum Pattern {
    /// Holds `text`, in any letter case.
    Contains {
        text: String,
    },
    Exact {
        text: String,
    },
    /// As `Exact`, but a search by text looks at each of an element's own runs of text.
    Quoted {
        text: String,
    },
    Regex {
        source: String,
        flags: String,
    },
}

#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct RoleQuery {
    pub role: String,
    pub include_hidden: bool,
    /// The wanted values of `checked`, `level` and so on.
    pub states: Map<String, Value>,
    pub name: Option<Comparison>,
    pub description: Option<Comparison>,
}

/// A test of an accessible name or description.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "kebab-case", rename_all_fields = "camelCase")]
pub(super) enum Comparison {
    Text { operator: &'static str, text: String, ignore_case: bool },
    Regex { source: String, flags: String },
}

/// CSS compounds from left to right.
pub(super) type Complex = Vec<Compound>;

/// The conditions on one element, such as `a.next:visible`.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub(super) struct Compound {
    /// How it relates to the compound before: a space, `>`, `+` or `~`.
    pub combinator: char,
    /// What the browser can test itself.
    pub css: String,
    pub pseudos: Vec<Pseudo>,
}

/// A pseudo-class that the browser lacks, or that must see through shadow roots.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub(super) enum Pseudo {
    Scope,
    Visible,
    Text { pattern: Pattern },
    HasText { pattern: Pattern },
    Is { list: Vec<Complex> },
    Not { list: Vec<Complex> },
    Has { list: Vec<Complex> },
    NthMatch { list: Vec<Complex>, position: u32 },
}
