//! What a session reports without being asked.

#![expect(missing_docs, reason = "each case's comment covers its fields")]

use serde::{Deserialize, Serialize};

use super::{Id, LoadState, Request, Response};

/// Events that change what the browser does, or cost time, and so are reported only when asked for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Topic {
    /// Dialogs stay open until answered. Otherwise they are dismissed, and `beforeunload` is accepted.
    Dialog,
    /// As `Dialog`, and an action or navigation that opens one returns without waiting for the answer.
    DialogInterrupts,
    /// Console messages and uncaught errors.
    Console,
    /// Requests and responses.
    Network,
}

/// Something that happened. An event that a command caused is reported before that command returns.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "kebab-case", rename_all_fields = "camelCase")]
#[non_exhaustive]
pub enum Event {
    /// A tab opened. A popup has an `opener`, and is reported once it shows its first page.
    TabOpened {
        tab: Id,
        context: Id,
        opener: Option<Id>,
    },
    TabClosed {
        tab: Id,
    },
    /// A tab's process died. Navigating revives it.
    TabCrashed {
        tab: Id,
    },
    /// A frame's URL changed, with or without a new document.
    Navigated {
        tab: Id,
        frame: Id,
        main: bool,
        url: String,
    },
    /// A tab's main document reached `state`.
    Loaded {
        tab: Id,
        state: LoadState,
    },
    /// A dialog opened. Unless `open`, it has been answered already.
    Dialog {
        tab: Id,
        dialog: Dialog,
        open: bool,
    },
    Download {
        tab: Id,
        download: Id,
        url: String,
        suggested_name: String,
    },
    /// The page asked for files. Upload them to `selector`.
    FileChooser {
        tab: Id,
        selector: String,
        multiple: bool,
    },
    Console {
        tab: Id,
        level: String,
        text: String,
    },
    PageError {
        tab: Id,
        name: String,
        message: String,
        stack: String,
    },
    Request {
        request: Request,
    },
    Response {
        response: Response,
    },
    /// A request ended, well or with `failure`.
    RequestEnded {
        tab: Id,
        request: Id,
        failure: Option<String>,
    },
    /// A request is held until `route` is answered.
    Route {
        route: Id,
        request: Request,
    },
    /// The policy stopped a navigation or a connection to `site`. `reason` names the flag that would allow it.
    Blocked {
        site: String,
        reason: String,
    },
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Dialog {
    /// `alert`, `confirm`, `prompt` or `beforeunload`.
    pub kind: String,
    pub message: String,
    pub default_value: String,
}
