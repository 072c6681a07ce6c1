use super::Started;
use super::options::parse_name;
use crate::command::{Command, ContextOptions, Error, Id, RouteAnswer, Size, Target};
use crate::guest::bindings::pending::*;
use crate::guest::bindings::types::Options;
use crate::guest::state::Guest;

/// Bounds what a guest that makes up contexts can have the host remember.
const MAX_INTERCEPTS: usize = 1024;

impl crate::guest::bindings::navigate::Host for Guest {
    fn open(&mut self, tab: Id, url: String, options: Options) -> Started<PendingNavigated> {
        self.open_in_frame(tab, String::new(), url, options)
    }

    fn open_in_frame(&mut self, tab: Id, selector: String, url: String, options: Options) -> Started<PendingNavigated> {
        let target = Target { tab, selector };
        self.start(options, |options| Ok(Command::Navigate { target, url, options: options.take_rest()? }))
    }

    fn history(&mut self, tab: Id, step: String, options: Options) -> Started<PendingNavigated> {
        self.start(options, |options| {
            Ok(Command::History { tab, step: parse_name("step", &step)?, wait_until: options.take("waitUntil")? })
        })
    }

    fn new_context(&mut self, options: Options) -> Started<PendingId> {
        self.start(options, |options| {
            let options: Box<ContextOptions> = options.take_rest()?;
            if options.storage_state.is_some() {
                return Err(Error::invalid("`storageState` is not an option here: use `cookies.restore-context`"));
            }
            Ok(Command::NewContext { options })
        })
    }

    fn select_context(&mut self, context: Id) -> Started<PendingDone> {
        self.start_plain(Command::SelectContext { context })
    }

    fn close_context(&mut self, context: Id) -> Started<PendingDone> {
        self.intercepts.remove(&context);
        self.start_plain(Command::CloseContext { context })
    }

    fn new_tab(&mut self, context: Id) -> Started<PendingId> {
        self.start_plain(Command::NewTab { context })
    }

    fn select_tab(&mut self, tab: Id) -> Started<PendingDone> {
        self.start_plain(Command::SelectTab { tab })
    }

    fn close_tab(&mut self, tab: Id) -> Started<PendingDone> {
        self.start_plain(Command::CloseTab { tab })
    }

    fn set_viewport(&mut self, tab: Id, width: u32, height: u32) -> Started<PendingDone> {
        self.start_plain(Command::SetViewport { tab, size: Size { width, height } })
    }

    fn grant_permissions(&mut self, context: Id, permissions: Vec<String>, options: Options) -> Started<PendingDone> {
        self.start(options, |options| {
            Ok(Command::GrantPermissions { context, permissions, origin: options.take("origin")? })
        })
    }

    fn intercept(&mut self, context: Id, patterns: Vec<String>) -> Started<PendingDone> {
        if self.intercepts.len() < MAX_INTERCEPTS {
            self.intercepts.insert(context);
        }
        self.start_plain(Command::Intercept { context, patterns })
    }

    fn continue_route(&mut self, route: Id) -> Started<PendingDone> {
        self.start_plain(Command::Route { route, answer: RouteAnswer::Continue })
    }

    fn abort_route(&mut self, route: Id, reason: Option<String>) -> Started<PendingDone> {
        self.start_plain(Command::Route { route, answer: RouteAnswer::Abort { reason } })
    }

    fn dismiss_dialog(&mut self, tab: Id) -> Started<PendingDone> {
        self.start_plain(Command::Dialog { tab, accept: false, text: None })
    }

    fn close(&mut self) -> Started<PendingDone> {
        self.listens = false;
        self.intercepts.clear();
        self.start_plain(Command::Close)
    }
}
