use super::Started;
use super::options::parse_name;
use crate::command::{Command, Id, Property, Result, Target};
use crate::guest::bindings::pending::*;
use crate::guest::bindings::types::Options;
use crate::guest::state::Guest;

impl crate::guest::bindings::read::Host for Guest {
    fn contexts(&mut self) -> Started<PendingContexts> {
        self.start_plain(Command::Contexts)
    }

    fn tabs(&mut self) -> Started<PendingTabs> {
        self.start_plain(Command::Tabs)
    }

    fn frames(&mut self, tab: Id) -> Started<PendingFrames> {
        self.start_plain(Command::Frames { tab })
    }

    fn find(&mut self, tab: Id, selector: String, options: Options) -> Started<PendingText> {
        self.start_with(options, Command::Find { target: Target { tab, selector } })
    }

    fn query(&mut self, tab: Id, selector: String, property: String, options: Options) -> Started<PendingMatches> {
        let target = Target { tab, selector };
        self.start(options, |options| {
            Ok(Command::Query { target, property: parse_property(&property)?, limit: options.take("limit")? })
        })
    }

    fn get(&mut self, tab: Id, selector: String, property: String, options: Options) -> Started<PendingOptionalText> {
        let target = Target { tab, selector };
        self.start(options, |_| Ok(Command::Get { target, property: parse_property(&property)? }))
    }

    fn is(&mut self, tab: Id, selector: String, state: String, options: Options) -> Started<PendingFlag> {
        let target = Target { tab, selector };
        self.start(options, |_| Ok(Command::Is { target, state: parse_name("state", &state)? }))
    }

    fn bounds(&mut self, tab: Id, selector: String, options: Options) -> Started<PendingBounds> {
        self.start_with(options, Command::Bounds { target: Target { tab, selector } })
    }

    fn snapshot(&mut self, tab: Id, selector: String, options: Options) -> Started<PendingExcerpt> {
        let target = Target { tab, selector };
        self.start(options, |options| Ok(Command::Snapshot { target, options: options.take_rest()? }))
    }

    fn text(&mut self, tab: Id, selector: String, options: Options) -> Started<PendingExcerpt> {
        let target = Target { tab, selector };
        self.start(options, |options| Ok(Command::Text { target, range: options.take_rest()? }))
    }

    fn markdown(&mut self, tab: Id, selector: String, options: Options) -> Started<PendingExcerpt> {
        let target = Target { tab, selector };
        self.start(options, |options| Ok(Command::Markdown { target, range: options.take_rest()? }))
    }

    fn links(&mut self, tab: Id, selector: String, options: Options) -> Started<PendingLinks> {
        self.start_with(options, Command::Links { target: Target { tab, selector } })
    }

    fn tables(&mut self, tab: Id, selector: String, options: Options) -> Started<PendingTables> {
        self.start_with(options, Command::Tables { target: Target { tab, selector } })
    }

    fn form(&mut self, tab: Id, selector: String, options: Options) -> Started<PendingForm> {
        let target = Target { tab, selector };
        self.start(options, |options| Ok(Command::Form { target, include_hidden: options.take("includeHidden")? }))
    }

    fn screenshot(&mut self, tab: Id, selector: String, options: Options) -> Started<PendingBytes> {
        let target = Target { tab, selector };
        self.start(options, |options| Ok(Command::Screenshot { target, options: options.take_rest()? }))
    }

    fn pdf(&mut self, tab: Id, options: Options) -> Started<PendingBytes> {
        self.start(options, |options| Ok(Command::Pdf { tab, options: options.take_rest()? }))
    }

    fn wait_for(&mut self, tab: Id, selector: String, state: String, options: Options) -> Started<PendingDone> {
        let target = Target { tab, selector };
        self.start(options, |_| Ok(Command::WaitFor { target, state: parse_name("state", &state)? }))
    }

    fn wait_for_load(&mut self, tab: Id, selector: String, state: String, options: Options) -> Started<PendingDone> {
        let target = Target { tab, selector };
        self.start(options, |_| Ok(Command::WaitForLoad { target, state: parse_name("state", &state)? }))
    }

    fn wait_for_url(&mut self, tab: Id, selector: String, pattern: String, options: Options) -> Started<PendingDone> {
        let target = Target { tab, selector };
        self.start(options, |options| Ok(Command::WaitForUrl { target, pattern, state: options.take("waitUntil")? }))
    }

    fn listen(&mut self, topics: Vec<String>) -> Started<PendingDone> {
        self.listens = !topics.is_empty();
        let topics = topics.iter().map(|topic| parse_name("topic", topic));
        self.start(Vec::new(), |_| Ok(Command::Listen { topics: topics.collect::<Result<_>>()? }))
    }

    fn response_body(&mut self, request: Id, options: Options) -> Started<PendingBytes> {
        self.start_with(options, Command::ResponseBody { request })
    }

    fn download_body(&mut self, download: Id, options: Options) -> Started<PendingBytes> {
        self.start_with(options, Command::DownloadBody { download })
    }
}

fn parse_property(property: &str) -> Result<Property> {
    match property.split_once(':') {
        Some(("attribute", name)) => Ok(Property::Attribute(name.into())),
        Some(("css", name)) => Ok(Property::Css(name.into())),
        _ => parse_name("property", property),
    }
}
