//! What each command can do to the world, which decides the grant that it needs.

use serde::{Deserialize, Serialize};

use super::{Action, Command, RouteAnswer};

/// The kind of thing that a command does.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Effect {
    /// Looks at granted sites, and changes nothing.
    Read,
    /// Opens, arranges or closes the session's own tabs and contexts.
    Arrange,
    /// Opens a URL.
    Navigate,
    /// Acts on a site as its user would.
    Input,
    /// Puts the script's own code or content into a page.
    Eval,
    /// Reads or changes cookies and storage.
    Cookies,
    /// Reads or writes files.
    Files,
    /// Sends what a page shows to the user's model.
    Model,
}

impl Effect {
    /// Whether the effect is of the external class, which the policy must allow.
    pub fn is_external(self) -> bool {
        self != Self::Read
    }
}

impl Command {
    /// What the command can do.
    pub fn effect(&self) -> Effect {
        match self {
            Self::Contexts
            | Self::Tabs
            | Self::Frames { .. }
            | Self::Find { .. }
            | Self::Query { .. }
            | Self::Get { .. }
            | Self::Is { .. }
            | Self::Bounds { .. }
            | Self::Snapshot { .. }
            | Self::Text { .. }
            | Self::Markdown { .. }
            | Self::Extract { schema: None, .. }
            | Self::Links { .. }
            | Self::Tables { .. }
            | Self::Form { .. }
            | Self::Screenshot { .. }
            | Self::Pdf { .. }
            | Self::WaitFor { .. }
            | Self::WaitForLoad { .. }
            | Self::WaitForUrl { .. }
            | Self::Listen { .. }
            | Self::ResponseBody { .. }
            | Self::DownloadBody { .. } => Effect::Read,

            Self::NewContext { .. }
            | Self::SelectContext { .. }
            | Self::CloseContext { .. }
            | Self::NewTab { .. }
            | Self::SelectTab { .. }
            | Self::CloseTab { .. }
            | Self::SetViewport { .. }
            | Self::GrantPermissions { .. }
            | Self::Intercept { .. }
            | Self::Close
            // Each of these leaves the page as it would be with no script at all, or with less.
            | Self::Dialog { accept: false, .. }
            | Self::Route { answer: RouteAnswer::Abort { .. } | RouteAnswer::Continue, .. } => Effect::Arrange,

            Self::Navigate { .. } | Self::History { .. } => Effect::Navigate,

            Self::Eval { .. }
            | Self::WaitForFunction { .. }
            | Self::AddInitScript { .. }
            | Self::SetContent { .. }
            | Self::Act { action: Action::Dispatch { .. }, .. }
            | Self::Batch { action: Action::Dispatch { .. }, .. }
            | Self::Route { answer: RouteAnswer::Fulfill { .. }, .. } => Effect::Eval,

            Self::Act { .. }
            | Self::Batch { .. }
            | Self::Keyboard { .. }
            | Self::Mouse { .. }
            | Self::Dialog { .. }
            | Self::Route { answer: RouteAnswer::Rewrite { .. }, .. }
            | Self::Request { .. } => Effect::Input,

            Self::Cookies { .. } | Self::AddCookies { .. } | Self::ClearCookies { .. } | Self::StorageState { .. } => {
                Effect::Cookies
            }

            Self::ReadFile { .. } | Self::WriteFile { .. } | Self::SaveDownload { .. } => Effect::Files,

            Self::Extract { .. } => Effect::Model,
        }
    }
}
