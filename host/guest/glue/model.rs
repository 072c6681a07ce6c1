use super::Started;
use super::options::parse_json;
use crate::command::{Command, Id, Target};
use crate::guest::bindings::pending::*;
use crate::guest::bindings::types::Options;
use crate::guest::state::Guest;

impl crate::guest::bindings::model::Host for Guest {
    fn extract(&mut self, tab: Id, selector: String, schema: String, options: Options) -> Started<PendingJson> {
        self.start(options, |options| {
            let schema = Some(parse_json("the schema", &schema)?);
            Ok(Command::Extract { target: Target { tab, selector }, schema, prompt: options.take("prompt")? })
        })
    }
}
