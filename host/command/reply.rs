//! What commands give back.

#![expect(missing_docs, reason = "each command names its reply, and the fields are named for what they hold")]

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;

use super::{Cookie, Dialog, Id, Range, Rect, StorageState};

/// The result of a command.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Reply {
    Done,
    Id(Id),
    Flag(bool),
    /// None for an attribute that is absent.
    Text(Option<String>),
    Texts(Vec<String>),
    Bytes(Bytes),
    Value(Value),
    Matches(Matches),
    /// None for an element that is not rendered.
    Bounds(Option<Rect>),
    Excerpt(Excerpt),
    Extracted(Extracted),
    Links(Vec<Link>),
    Tables(Vec<Table>),
    Form(Form),
    Navigated(Navigated),
    Fetched(Fetched),
    Contexts(Vec<ContextInfo>),
    Tabs(Vec<TabInfo>),
    Frames(Vec<FrameInfo>),
    Cookies(Vec<Cookie>),
    Storage(StorageState),
}

/// Binary content, which is base64 in JSON.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Bytes(pub Vec<u8>);

impl Serialize for Bytes {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&BASE64_STANDARD.encode(&self.0))
    }
}

impl<'de> Deserialize<'de> for Bytes {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        BASE64_STANDARD.decode(String::deserialize(deserializer)?).map(Self).map_err(serde::de::Error::custom)
    }
}

/// HTTP headers as names and values, in order.
pub type Headers = Vec<(String, String)>;

/// Whether a header carries a login, and so needs the grant for cookies.
pub(crate) fn is_credential(header: &str) -> bool {
    let names = ["authorization", "cookie", "proxy-authorization", "set-cookie"];
    names.iter().any(|name| name.eq_ignore_ascii_case(header.trim()))
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Matches {
    pub count: u32,
    pub values: Vec<Option<String>>,
}

/// Part or all of a text. Lengths and offsets count UTF-16 units.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Excerpt {
    pub text: String,
    /// The length of the whole text.
    pub length: u32,
    /// Where to read on, if the text was cut.
    pub next_offset: Option<u32>,
}

impl Excerpt {
    /// Cuts `range` out of `whole`. Half a surrogate pair becomes U+FFFD, so a cut text has exactly the limit's length.
    pub(crate) fn of(whole: String, range: Range) -> Self {
        let length = u32::try_from(whole.encode_utf16().count()).unwrap_or(u32::MAX);
        let end = range.offset.saturating_add(range.limit.unwrap_or(u32::MAX));
        let text = if range.offset == 0 && end >= length {
            whole
        } else {
            let units = whole.encode_utf16().take(end as usize).skip(range.offset as usize);
            String::from_utf16_lossy(&units.collect::<Vec<_>>())
        };
        Self { text, length, next_offset: (end < length).then_some(end) }
    }
}

/// A value, and where it came from.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Extracted {
    /// What the schema accepts; null with no schema.
    pub value: Value,
    /// The tab's URL.
    pub url: String,
    /// All that was read, as Markdown.
    pub text: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Link {
    pub text: String,
    /// Always absolute.
    pub href: String,
}

/// A table. A cell that spans rows or columns is repeated in each.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Table {
    pub caption: String,
    /// Empty if the table has no header row.
    pub headers: Vec<String>,
    pub rows: Vec<Vec<String>>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Form {
    pub fields: Vec<Field>,
    /// The error messages that the page shows.
    pub errors: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Field {
    pub label: String,
    pub id: String,
    pub name: String,
    #[serde(rename = "type")]
    pub kind: String,
    /// `[redacted]` for a password.
    pub value: String,
    pub checked: bool,
    pub disabled: bool,
    pub read_only: bool,
    pub required: bool,
    pub visible: bool,
    pub invalid: bool,
    pub error: String,
    pub placeholder: String,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Navigated {
    pub url: String,
    /// None if the document stayed, as for a change of fragment.
    pub response: Option<Response>,
}

/// A request that a page made. Headers and bodies are shown for granted sites only.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Request {
    pub id: Id,
    pub tab: Id,
    pub frame: Id,
    pub url: String,
    pub method: String,
    /// In lower case: `document`, `fetch`, `image` and so on.
    pub resource_type: String,
    pub headers: Headers,
    pub body: Option<Bytes>,
    pub redirected_from: Option<Id>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Response {
    pub request: Request,
    pub status: u16,
    pub status_text: String,
    pub headers: Headers,
}

/// The last response to a request that the script sent itself.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Fetched {
    pub url: String,
    pub status: u16,
    pub status_text: String,
    pub headers: Headers,
    pub body: Bytes,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct ContextInfo {
    pub id: Id,
    pub active: bool,
    pub tabs: Vec<Id>,
    pub active_tab: Option<Id>,
    /// What relative URLs are resolved against.
    pub base_url: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct TabInfo {
    pub id: Id,
    pub context: Id,
    pub url: String,
    pub title: String,
    /// Whether it is its context's active tab.
    pub active: bool,
    pub opener: Option<Id>,
    /// The dialog that is waiting for an answer.
    pub dialog: Option<Dialog>,
}

/// A frame. The selector `frame=ID` means its document.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct FrameInfo {
    pub id: Id,
    pub parent: Option<Id>,
    /// Only the origin, for a site that is not granted.
    pub url: String,
    pub name: String,
}
