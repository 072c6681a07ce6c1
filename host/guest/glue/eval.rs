use super::Started;
use super::options::parse_json;
use crate::command::{Action, Bytes, Command, Headers, Id, RouteAnswer, Target};
use crate::guest::bindings::pending::*;
use crate::guest::bindings::types::Options;
use crate::guest::state::Guest;

impl crate::guest::bindings::eval::Host for Guest {
    fn evaluate(
        &mut self,
        tab: Id,
        selector: String,
        source: String,
        argument: String,
        options: Options,
    ) -> Started<PendingJson> {
        self.start(options, |options| {
            let argument = parse_json("the argument", &argument)?;
            Ok(Command::Eval { target: Target { tab, selector }, source, argument, all: options.take("all")? })
        })
    }

    fn wait_for_function(
        &mut self,
        tab: Id,
        selector: String,
        source: String,
        argument: String,
        options: Options,
    ) -> Started<PendingJson> {
        let target = Target { tab, selector };
        self.start(options, |options| {
            let argument = parse_json("the argument", &argument)?;
            Ok(Command::WaitForFunction { target, source, argument, polling: options.take("polling")? })
        })
    }

    fn add_init_script(&mut self, context: Id, tab: Option<Id>, source: String) -> Started<PendingDone> {
        self.start_plain(Command::AddInitScript { context, tab, source })
    }

    fn set_content(&mut self, tab: Id, selector: String, html: String, options: Options) -> Started<PendingDone> {
        let target = Target { tab, selector };
        self.start(options, |options| Ok(Command::SetContent { target, html, wait_until: options.take("waitUntil")? }))
    }

    fn dispatch_event(
        &mut self,
        tab: Id,
        selector: String,
        event: String,
        init: String,
        options: Options,
    ) -> Started<PendingDone> {
        self.act(tab, selector, options, |_| Ok(Action::Dispatch { event, init: parse_json("`init`", &init)? }))
    }

    fn fulfill_route(&mut self, route: Id, status: u16, headers: Headers, body: Vec<u8>) -> Started<PendingDone> {
        self.start_plain(Command::Route { route, answer: RouteAnswer::Fulfill { status, headers, body: Bytes(body) } })
    }
}
