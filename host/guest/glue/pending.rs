use serde_json::json;
use wasmtime::component::Resource;

use super::convert::Convert;
use crate::command::{Code, Error, Outcome, Reply};
use crate::guest::bindings::pending::*;
use crate::guest::bindings::types;
use crate::guest::state::Guest;

impl Host for Guest {}

impl Guest {
    /// Waits for an operation, and picks its value out of the reply.
    async fn result<T>(&mut self, id: u32, pick: fn(Reply) -> Option<T>) -> Result<T, types::Error> {
        let wrong = || Error::new(Code::Browser, "the reply is of the wrong kind").with_outcome(Outcome::Completed);
        let result = self.operations.wait(id).await.and_then(|reply| pick(reply).ok_or_else(wrong));
        result.inspect_err(|error| self.remember(error)).map_err(Convert::convert)
    }
}

/// Implements each resource, from the replies that it takes and the values that they give.
macro_rules! resources {
    ($($host:ident for $resource:ident -> $value:ty { $($reply:pat => $pick:expr),* })*) => {$(
        impl $host for Guest {
            async fn id(&mut self, this: Resource<$resource>) -> wasmtime::Result<u32> {
                Ok(this.rep())
            }

            async fn wait(&mut self, this: Resource<$resource>) -> wasmtime::Result<Result<$value, types::Error>> {
                let pick = |reply| match reply {
                    $($reply => Some($pick),)*
                    _ => None,
                };
                Ok(self.result(this.rep(), pick).await)
            }

            async fn drop(&mut self, this: Resource<$resource>) -> wasmtime::Result<()> {
                self.operations.remove(this.rep());
                Ok(())
            }
        }
    )*};
}

resources! {
    HostPendingDone for PendingDone -> () { Reply::Done => () }
    HostPendingId for PendingId -> u32 { Reply::Id(id) => id }
    HostPendingFlag for PendingFlag -> bool { Reply::Flag(flag) => flag }
    HostPendingText for PendingText -> String { Reply::Text(Some(text)) => text }
    HostPendingOptionalText for PendingOptionalText -> Option<String> { Reply::Text(text) => text }
    HostPendingTexts for PendingTexts -> Vec<String> { Reply::Texts(texts) => texts }
    HostPendingBytes for PendingBytes -> Vec<u8> { Reply::Bytes(bytes) => bytes.0 }
    HostPendingJson for PendingJson -> String {
        Reply::Value(value) => value.to_string(),
        Reply::Extracted(extracted) => json!(extracted).to_string(),
        Reply::Storage(state) => json!(state).to_string()
    }
    HostPendingMatches for PendingMatches -> types::Matches { Reply::Matches(matches) => matches.convert() }
    HostPendingBounds for PendingBounds -> Option<types::Rect> { Reply::Bounds(bounds) => bounds.convert() }
    HostPendingExcerpt for PendingExcerpt -> types::Excerpt { Reply::Excerpt(excerpt) => excerpt.convert() }
    HostPendingLinks for PendingLinks -> Vec<types::Link> { Reply::Links(links) => links.convert() }
    HostPendingTables for PendingTables -> Vec<types::Table> { Reply::Tables(tables) => tables.convert() }
    HostPendingForm for PendingForm -> types::Form { Reply::Form(form) => form.convert() }
    HostPendingNavigated for PendingNavigated -> types::Navigated { Reply::Navigated(end) => end.convert() }
    HostPendingFetched for PendingFetched -> types::Fetched { Reply::Fetched(fetched) => fetched.convert() }
    HostPendingContexts for PendingContexts -> Vec<types::ContextInfo> { Reply::Contexts(all) => all.convert() }
    HostPendingTabs for PendingTabs -> Vec<types::TabInfo> { Reply::Tabs(tabs) => tabs.convert() }
    HostPendingFrames for PendingFrames -> Vec<types::FrameInfo> { Reply::Frames(frames) => frames.convert() }
    HostPendingCookies for PendingCookies -> Vec<types::Cookie> { Reply::Cookies(cookies) => cookies.convert() }
}
