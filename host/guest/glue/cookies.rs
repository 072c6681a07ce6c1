use super::Started;
use super::convert::Convert;
use super::options::parse_json;
use crate::command::{Command, ContextOptions, Id};
use crate::guest::bindings::pending::*;
use crate::guest::bindings::types::Cookie;
use crate::guest::bindings::types::Options;
use crate::guest::state::Guest;

impl crate::guest::bindings::cookies::Host for Guest {
    fn get_cookies(&mut self, context: Id, urls: Vec<String>) -> Started<PendingCookies> {
        self.start_plain(Command::Cookies { context, urls })
    }

    fn add_cookies(&mut self, context: Id, cookies: Vec<Cookie>) -> Started<PendingDone> {
        self.start_plain(Command::AddCookies { context, cookies: cookies.convert() })
    }

    fn clear_cookies(&mut self, context: Id, options: Options) -> Started<PendingDone> {
        self.start(options, |options| Ok(Command::ClearCookies { context, filter: options.take_rest()? }))
    }

    fn storage_state(&mut self, context: Id) -> Started<PendingJson> {
        self.start_plain(Command::StorageState { context })
    }

    fn restore_context(&mut self, state: String, options: Options) -> Started<PendingId> {
        self.start(options, |options| {
            let storage_state = Some(parse_json("the storage state", &state)?);
            Ok(Command::NewContext { options: Box::new(ContextOptions { storage_state, ..options.take_rest()? }) })
        })
    }
}
