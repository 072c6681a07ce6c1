//! One file for each WIT interface. Each function spells a [`Command`], and decides nothing.

mod convert;
mod cookies;
mod eval;
mod events;
mod files;
mod input;
mod log;
mod model;
mod monotonic_clock;
mod navigate;
mod options;
mod pending;
mod read;
mod upload;
mod util;

use wasmtime::component::Resource;

use super::bindings::types;
use super::state::Guest;
use crate::command::{Action, Command, Id, Result, Target};
use options::Options;

/// A started operation, or the trap that ends the run.
type Started<T> = wasmtime::Result<Resource<T>>;

impl types::Host for Guest {}

impl Guest {
    /// Starts the command that `spell` makes. Bad arguments, and options that it leaves, fail the operation.
    fn start<T: 'static>(
        &mut self,
        options: types::Options,
        spell: impl FnOnce(&mut Options) -> Result<Command>,
    ) -> Started<T> {
        let command = Options::new(options).and_then(|mut options| {
            let timeout = options.take_timeout()?;
            let command = spell(&mut options)?;
            options.finish()?;
            Ok(match timeout {
                Some(timeout) => command.within(timeout),
                None => command.into(),
            })
        });
        Ok(Resource::new_own(self.operations.start(command)?))
    }

    /// Starts a command that has no options but the timeout.
    fn start_with<T: 'static>(&mut self, options: types::Options, command: Command) -> Started<T> {
        self.start(options, |_| Ok(command))
    }

    /// Starts a command that has no options.
    fn start_plain<T: 'static>(&mut self, command: Command) -> Started<T> {
        self.start_with(Vec::new(), command)
    }

    /// Starts an action on one element.
    fn act<T: 'static>(
        &mut self,
        tab: Id,
        selector: String,
        options: types::Options,
        action: impl FnOnce(&mut Options) -> Result<Action>,
    ) -> Started<T> {
        self.start(options, |options| Ok(Command::Act { target: Target { tab, selector }, action: action(options)? }))
    }
}
