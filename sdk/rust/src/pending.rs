//! Operations that run side by side.

use std::cell::RefCell;
use std::collections::BTreeSet;

use crate::Error;
use crate::wit::events::{self, Ready};
use crate::wit::types;

thread_local! {
    /// Operations whose end the host has reported, which it does only once.
    static ENDED: RefCell<BTreeSet<u32>> = RefCell::default();
}

/// An operation that is under way. Dropping it cancels it, if it has not acted yet.
#[must_use = "dropping an operation cancels it"]
pub struct Pending<T> {
    id: u32,
    wait: Box<dyn FnOnce() -> Result<T, types::Error>>,
}

impl<T> Pending<T> {
    pub(crate) fn new(id: u32, wait: impl FnOnce() -> Result<T, types::Error> + 'static) -> Self {
        Self { id, wait: Box::new(wait) }
    }

    /// Blocks until it ends.
    pub fn wait(self) -> Result<T, Error> {
        ENDED.with_borrow_mut(|ended| ended.remove(&self.id));
        Ok((self.wait)()?)
    }
}

/// Blocks until the first of `operations` ends, cancels the others, and gives its place and its result.
pub fn race<T, const N: usize>(operations: [Pending<T>; N]) -> Result<(usize, T), Error> {
    const { assert!(N > 0, "a race of no operations would never end") };
    loop {
        let first = ENDED.with_borrow(|ended| operations.iter().position(|operation| ended.contains(&operation.id)));
        if let Some(place) = first {
            return Ok((place, Vec::from(operations).swap_remove(place).wait()?));
        }
        if let Ready::Ended(id) = events::next(None) {
            ENDED.with_borrow_mut(|ended| ended.insert(id));
        }
    }
}
