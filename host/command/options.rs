//! The arguments of commands. Options keep Playwright's names, and an unknown one is an error.

#![expect(missing_docs, reason = "fields and cases mean what Playwright's of the same name do")]

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Bytes, Headers, StorageState};

/// Something to read from an element, or from a document.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Property {
    InnerText,
    TextContent,
    /// The text that selectors match: with shadow roots, without scripts and styles.
    FullText,
    InnerHtml,
    /// For a document, all of it, with its doctype.
    OuterHtml,
    /// The value of an input, text area or select.
    Value,
    Attribute(String),
    /// A computed style.
    Css(String),
    Role,
    AccessibleName,
    AccessibleDescription,
    /// The title of the element's document.
    Title,
    /// The element's ref.
    Ref,
}

/// A state that an element is or is not in.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum State {
    Attached,
    Detached,
    #[default]
    Visible,
    Hidden,
    Enabled,
    Disabled,
    Editable,
    Checked,
    Unchecked,
    Focused,
    InViewport,
}

/// How far a document has loaded.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum LoadState {
    Commit,
    DomContentLoaded,
    #[default]
    Load,
    NetworkIdle,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum HistoryStep {
    Back,
    Forward,
    Reload,
}

/// The part of a long text to return, in UTF-16 units.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Range {
    pub offset: u32,
    pub limit: Option<u32>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct SnapshotOptions {
    /// Write Playwright's `ariaSnapshot` YAML, which has no refs, in place of the compact outline.
    pub aria: bool,
    /// Keep interactive elements only.
    pub interactive: bool,
    /// Keep only what differs from the tab's last snapshot.
    pub changes: bool,
    /// Stop reading the page once there is more than `limit`. The length is then too small, and nothing is kept for
    /// later parts or for `changes`.
    pub peek: bool,
    pub offset: u32,
    pub limit: Option<u32>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Size {
    pub width: u32,
    pub height: u32,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rect {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ImageType {
    #[default]
    Png,
    Jpeg,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct ScreenshotOptions {
    pub full_page: bool,
    pub clip: Option<Rect>,
    #[serde(rename = "type")]
    pub format: ImageType,
    pub quality: Option<u8>,
    pub omit_background: bool,
    /// Selectors of elements to paint over.
    pub mask: Vec<String>,
    pub mask_color: Option<String>,
    /// `css` or `device`.
    pub scale: Option<String>,
    /// `disabled` or `allow`.
    pub animations: Option<String>,
    /// `hide` or `initial`.
    pub caret: Option<String>,
}

/// Lengths are pixels as numbers, or text with a unit: `px`, `in`, `cm` or `mm`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct PdfOptions {
    pub format: Option<String>,
    pub width: Option<Value>,
    pub height: Option<Value>,
    pub margin: BTreeMap<String, Value>,
    pub landscape: bool,
    pub print_background: bool,
    pub scale: Option<f64>,
    pub page_ranges: Option<String>,
    #[serde(rename = "preferCSSPageSize")]
    pub prefer_css_page_size: bool,
    pub outline: bool,
    pub tagged: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct NavigateOptions {
    pub wait_until: LoadState,
    pub referer: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct ContextOptions {
    /// 1280 by 720 unless given.
    pub viewport: Option<Size>,
    pub device_scale_factor: Option<f64>,
    pub is_mobile: bool,
    pub has_touch: bool,
    pub user_agent: Option<String>,
    pub locale: Option<String>,
    pub timezone_id: Option<String>,
    pub color_scheme: Option<String>,
    pub reduced_motion: Option<String>,
    pub geolocation: Option<Geolocation>,
    pub permissions: Vec<String>,
    #[serde(rename = "extraHTTPHeaders")]
    pub extra_http_headers: BTreeMap<String, String>,
    #[serde(rename = "baseURL")]
    pub base_url: Option<String>,
    pub storage_state: Option<StorageState>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Geolocation {
    pub latitude: f64,
    pub longitude: f64,
    #[serde(default)]
    pub accuracy: f64,
}

/// Input for one element.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case", rename_all_fields = "camelCase")]
#[non_exhaustive]
pub enum Action {
    Click {
        options: PointerOptions,
    },
    Hover {
        options: PointerOptions,
    },
    /// Clicks a checkbox or radio button if it is not yet as wanted, and sees that it then is.
    Check {
        checked: bool,
        options: PointerOptions,
    },
    /// Drags the element onto the one that the selector `to` matches.
    Drag {
        to: String,
        options: DragOptions,
    },
    /// Replaces a field's text, or with `append` adds to its end.
    Fill {
        text: String,
        append: bool,
        force: bool,
    },
    /// Focuses, then presses a key for each character, `delay` milliseconds apart.
    Type {
        text: String,
        delay: f64,
    },
    /// Focuses, then holds a key or a chord such as `Control+a` for `delay` milliseconds.
    Press {
        key: String,
        delay: f64,
    },
    Select {
        choices: Vec<Choice>,
        force: bool,
    },
    Upload {
        files: Vec<Upload>,
    },
    Focus,
    Blur,
    SelectText,
    ScrollIntoView,
    /// Scrolls the element's own content, or the document, by this many pixels.
    Scroll {
        by: Point,
    },
    /// Dispatches a made-up DOM event, which counts as eval.
    Dispatch {
        event: String,
        init: Value,
    },
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Button {
    #[default]
    Left,
    Right,
    Middle,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct PointerOptions {
    pub button: Button,
    /// One unless given.
    pub click_count: Option<u8>,
    /// Milliseconds between press and release.
    pub delay: f64,
    pub position: Option<Point>,
    pub modifiers: Vec<String>,
    pub force: bool,
    pub trial: bool,
    pub no_wait_after: bool,
    pub steps: Option<u16>,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct DragOptions {
    pub source_position: Option<Point>,
    pub target_position: Option<Point>,
    pub force: bool,
    pub trial: bool,
    pub steps: Option<u16>,
}

/// An option of a `<select>`. Every field that is given must match.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct Choice {
    pub value_or_label: Option<String>,
    pub value: Option<String>,
    pub label: Option<String>,
    pub index: Option<u32>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case", rename_all_fields = "camelCase")]
pub enum Upload {
    /// A file in a granted folder.
    Path(PathBuf),
    Content {
        name: String,
        mime_type: String,
        content: Bytes,
    },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum KeyInput {
    Down {
        key: String,
    },
    Up {
        key: String,
    },
    Press {
        key: String,
        delay: f64,
    },
    Type {
        text: String,
        delay: f64,
    },
    /// Inserts text with no key events.
    Insert {
        text: String,
    },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case", rename_all_fields = "camelCase")]
pub enum MouseInput {
    Move { to: Point, steps: u16 },
    Down { button: Button, click_count: u8 },
    Up { button: Button, click_count: u8 },
    Click { at: Point, button: Button, click_count: u8, delay: f64 },
    Wheel { by: Point },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum RouteAnswer {
    /// `reason` is one of Playwright's error codes, such as `failed`.
    Abort {
        reason: Option<String>,
    },
    /// Lets the request go as it is.
    Continue,
    /// Lets the request go with these parts replaced.
    Rewrite {
        url: Option<String>,
        method: Option<String>,
        headers: Option<Headers>,
        body: Option<Bytes>,
    },
    Fulfill {
        status: u16,
        headers: Headers,
        body: Bytes,
    },
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct RequestOptions {
    /// `GET` unless given.
    pub method: Option<String>,
    pub headers: Headers,
    pub body: Option<Bytes>,
    /// 20 unless given.
    pub max_redirects: Option<u32>,
}
