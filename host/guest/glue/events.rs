use std::time::Duration;

use serde_json::json;

use super::convert::Convert;
use crate::command::Event;
use crate::guest::bindings::events::{self as wit, Ready};
use crate::guest::state::Guest;
use crate::session::{Dial, Wake};

impl wit::Host for Guest {
    async fn next(&mut self, timeout: Option<f64>) -> wasmtime::Result<Ready> {
        let timeout = timeout.and_then(|milliseconds| Duration::try_from_secs_f64(milliseconds.max(0.0) / 1000.0).ok());
        Ok(match self.operations.next(timeout).await? {
            Wake::Ended(id) => Ready::Ended(id),
            Wake::Event(event) => Ready::Event((*event).convert()),
            Wake::Timer => Ready::TimedOut,
        })
    }

    fn now(&mut self) -> wasmtime::Result<f64> {
        Ok(self.operations.tape.read(Dial::Run).as_secs_f64() * 1000.0)
    }
}

impl Convert<wit::Event> for Event {
    fn convert(self) -> wit::Event {
        use wit::Event as Out;
        match self {
            Self::TabOpened { tab, context, opener } => Out::TabOpened(wit::TabOpened { tab, context, opener }),
            Self::TabClosed { tab } => Out::TabClosed(tab),
            Self::TabCrashed { tab } => Out::TabCrashed(tab),
            Self::Navigated { tab, frame, main, url } => Out::Navigated(wit::FrameNavigated { tab, frame, main, url }),
            Self::Loaded { tab, state } => {
                Out::Loaded(wit::Loaded { tab, state: json!(state).as_str().unwrap_or_default().into() })
            }
            Self::Dialog { tab, dialog, open } => {
                Out::Dialog(wit::DialogOpened { tab, dialog: dialog.convert(), open })
            }
            Self::Download { tab, download, url, suggested_name } => {
                Out::Download(wit::Download { tab, download, url, suggested_name })
            }
            Self::FileChooser { tab, selector, multiple } => {
                Out::FileChooser(wit::FileChooser { tab, selector, multiple })
            }
            Self::Console { tab, level, text } => Out::Console(wit::ConsoleMessage { tab, level, text }),
            Self::PageError { tab, name, message, stack } => {
                Out::PageError(wit::PageError { tab, name, message, stack })
            }
            Self::Request { request } => Out::Request(request.convert()),
            Self::Response { response } => Out::Response(response.convert()),
            Self::RequestEnded { tab, request, failure } => {
                Out::RequestEnded(wit::RequestEnded { tab, request, failure })
            }
            Self::Route { route, request } => Out::Route(wit::Route { route, request: request.convert() }),
            Self::Blocked { site, reason } => Out::Blocked(wit::Blocked { site, reason }),
        }
    }
}
