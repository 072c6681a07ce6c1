//! The vocabulary that every front end speaks: what can be asked, and what comes back.

mod clock;
mod effect;
mod error;
mod event;
mod glob;
mod options;
mod reply;
mod storage;

use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use serde_json::Value;

pub(crate) use clock::Clock;
pub use effect::Effect;
pub use error::{Code, Error, Outcome, Result};
pub use event::*;
pub(crate) use glob::Glob;
pub use options::*;
pub use reply::*;
pub use storage::*;

/// Names a tab, context, frame, request, route or download. A session never gives one out twice.
pub type Id = u32;

/// The elements that a selector matches in a tab.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Target {
    /// The tab to look in.
    pub tab: Id,
    /// A selector. One that is empty, or that ends by entering a frame, means that whole document.
    pub selector: String,
}

impl Target {
    /// The matches of `selector` in `tab`.
    pub fn new(tab: Id, selector: impl Into<String>) -> Self {
        Self { tab, selector: selector.into() }
    }

    /// The main document of `tab`.
    pub fn page(tab: Id) -> Self {
        Self::new(tab, "")
    }
}

/// One operation. Each case names its [`Reply`]; one that names none gives [`Reply::Done`].
///
/// A command on one element waits for it, and fails at once if several match.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "op", rename_all = "kebab-case", rename_all_fields = "camelCase")]
#[expect(missing_docs, reason = "each case's comment covers its fields")]
#[non_exhaustive]
pub enum Command {
    /// Lists the contexts: [`Reply::Contexts`]. A session starts with one context and one blank tab.
    Contexts,
    /// Lists the tabs of every context: [`Reply::Tabs`].
    Tabs,
    /// Lists a tab's frames depth first, without asking the page: [`Reply::Frames`].
    Frames { tab: Id },
    /// Gives one element's ref, such as `e12`: [`Reply::Text`].
    Find { target: Target },
    /// Counts the matches now, and reads `property` of the first `limit`: [`Reply::Matches`].
    Query { target: Target, property: Property, limit: Option<u32> },
    /// Reads a property of one element or of the document: [`Reply::Text`].
    Get { target: Target, property: Property },
    /// Tests one element: [`Reply::Flag`]. Visibility and attachment are judged without waiting.
    Is { target: Target, state: State },
    /// Measures one element in the tab's viewport: [`Reply::Bounds`].
    Bounds { target: Target },
    /// Outlines what is visible: [`Reply::Excerpt`].
    Snapshot { target: Target, options: SnapshotOptions },
    /// Reads visible text: [`Reply::Excerpt`].
    Text { target: Target, range: Range },
    /// Reads content as Markdown: [`Reply::Excerpt`].
    Markdown { target: Target, range: Range },
    /// Lists every `a[href]`: [`Reply::Links`].
    Links { target: Target },
    /// Reads each table as rows: [`Reply::Tables`].
    Tables { target: Target },
    /// Reads the state of form fields: [`Reply::Form`].
    Form { target: Target, include_hidden: bool },
    /// Captures the viewport, the whole page or one element: [`Reply::Bytes`].
    Screenshot { target: Target, options: ScreenshotOptions },
    /// Prints the page: [`Reply::Bytes`].
    Pdf { tab: Id, options: PdfOptions },
    /// Waits until one element is in `state`.
    WaitFor { target: Target, state: State },
    /// Waits until a document has loaded as far as `state`.
    WaitForLoad { target: Target, state: LoadState },
    /// Waits until a document's URL matches the glob `pattern` and it has loaded as far as `state`.
    WaitForUrl { target: Target, pattern: String, state: LoadState },
    /// Replaces the set of optional events that the session reports.
    Listen { topics: Vec<Topic> },
    /// Waits for the end of a response, and reads it: [`Reply::Bytes`].
    ResponseBody { request: Id },
    /// Waits for the end of a download, and reads it: [`Reply::Bytes`].
    DownloadBody { download: Id },

    /// Opens `url` in a tab or frame: [`Reply::Navigated`].
    Navigate { target: Target, url: String, options: NavigateOptions },
    /// Moves through a tab's history, or reloads: [`Reply::Navigated`].
    History { tab: Id, step: HistoryStep, wait_until: LoadState },
    /// Opens a context that shares nothing with the others, and selects it: [`Reply::Id`].
    NewContext { options: Box<ContextOptions> },
    /// Makes a context the active one.
    SelectContext { context: Id },
    /// Closes a context and its tabs.
    CloseContext { context: Id },
    /// Opens a blank tab, and selects it: [`Reply::Id`].
    NewTab { context: Id },
    /// Makes a tab, and its context, the active one, and brings it to the front.
    SelectTab { tab: Id },
    /// Closes a tab.
    CloseTab { tab: Id },
    /// Resizes a tab's viewport.
    SetViewport { tab: Id, size: Size },
    /// Lets a context's pages use `permissions`, such as `geolocation`. None revokes them all.
    GrantPermissions { context: Id, permissions: Vec<String>, origin: Option<String> },
    /// Holds a context's requests that match any glob for [`Command::Route`]. Replaces earlier patterns.
    Intercept { context: Id, patterns: Vec<String> },
    /// Closes every context. The next command starts afresh.
    Close,

    /// Sends input to one element.
    ///
    /// [`Action::Select`] gives the chosen values as [`Reply::Texts`].
    Act { target: Target, action: Action },
    /// Takes a snapshot, then acts, with no other input between: [`Reply::Excerpt`].
    Batch { target: Target, action: Action },
    /// Sends keys to whatever has focus.
    Keyboard { tab: Id, input: KeyInput },
    /// Sends mouse input to whatever is under the pointer.
    Mouse { tab: Id, input: MouseInput },
    /// Accepts or dismisses a tab's open dialog. `text` answers a prompt.
    Dialog { tab: Id, accept: bool, text: Option<String> },
    /// Answers a request that [`Command::Intercept`] held.
    Route { route: Id, answer: RouteAnswer },
    /// Sends an HTTP request with a context's cookies: [`Reply::Fetched`].
    Request { context: Id, url: String, options: RequestOptions },

    /// Evaluates JavaScript among the page's globals: [`Reply::Value`].
    ///
    /// If `source` gives a function, that is called with `argument`, after the target's element
    /// (or with `all`, the array of its matches) if the target names one. Values that JSON lacks
    /// travel both ways as `{"$type": T, "value": text}`, where `T` is `undefined`, `number`,
    /// `bigint`, `date`, `url`, `regexp` (`/source/flags`), `error` (its message) or, in
    /// arguments, `element` (a selector). An object with a `$type` key of its own is wrapped as
    /// `{"$type": "object", "value": {…}}`.
    Eval { target: Target, source: String, argument: Value, all: bool },
    /// Evaluates as [`Command::Eval`] does until the value is truthy: [`Reply::Value`].
    /// It tries on each frame, or every `polling` milliseconds.
    WaitForFunction { target: Target, source: String, argument: Value, polling: Option<u32> },
    /// Runs `source` at the start of every later document of a context, or of one of its tabs.
    AddInitScript { context: Id, tab: Option<Id>, source: String },
    /// Replaces a document's HTML.
    SetContent { target: Target, html: String, wait_until: LoadState },

    /// Lists a context's cookies, or those that would be sent to `urls`: [`Reply::Cookies`].
    Cookies { context: Id, urls: Vec<String> },
    /// Stores cookies.
    AddCookies { context: Id, cookies: Vec<Cookie> },
    /// Deletes the cookies that match.
    ClearCookies { context: Id, filter: CookieFilter },
    /// Reads a context's cookies and local storage: [`Reply::Storage`].
    StorageState { context: Id },

    /// Waits for a page to settle and reads it as Markdown, failing if it is empty: [`Reply::Extracted`].
    /// With a JSON `schema`, the model fills that in from the text, as `prompt` says, in up to five minutes.
    Extract { target: Target, schema: Option<Value>, prompt: Option<String> },

    /// Reads a file in a granted folder: [`Reply::Bytes`].
    ReadFile { path: PathBuf },
    /// Writes or appends to a file in the output folder, making its parents: [`Reply::Text`] of its full path.
    WriteFile { path: PathBuf, content: Bytes, append: bool },
    /// Waits for a download and keeps it, overwriting nothing: [`Reply::Text`] of its full path.
    /// With no `path` it goes to the output folder under a safe form of its own name.
    SaveDownload { download: Id, path: Option<PathBuf> },
}

impl Command {
    /// Gives the command `timeout` in place of the session's default. Zero means no deadline.
    pub fn within(self, timeout: Duration) -> Timed {
        Timed { command: self, timeout: Some(timeout) }
    }
}

/// A command and how long it may take.
#[derive(Debug, Clone)]
pub struct Timed {
    pub(crate) command: Command,
    pub(crate) timeout: Option<Duration>,
}

impl From<Command> for Timed {
    fn from(command: Command) -> Self {
        Self { command, timeout: None }
    }
}
