//! Drives Chromium over its debugging pipe.

mod attach;
mod capture;
mod changes;
mod connection;
mod contexts;
mod dialogs;
mod downloads;
mod driver;
mod eval;
mod feed;
mod frames;
mod gate;
mod input;
mod job;
mod launch;
mod locate;
mod navigate;
mod process;
mod read;
mod routes;
mod selector;
mod state;
mod storage;
mod tabs;
mod traffic;
mod world;

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use chromiumoxide::cdp::browser_protocol::target::CloseTargetParams;
pub(crate) use driver::{Caps, Driver};
pub(crate) use gate::{Gate, Permit, Proxy, Verdict};
pub(crate) use launch::Launch;
use parking_lot::Mutex;
pub(crate) use state::Ids;

use crate::command::{Error, Result};
use attach::Attached;
use connection::{Connection, Link, Listener, Notice};
use driver::Shared;
use process::Process;

/// The browser process. Dropping the last `Arc` kills it and removes its profile.
pub(crate) struct Browser {
    process: Process,
    connection: Arc<Connection>,
    /// The link for commands to the browser as a whole.
    root: Link,
    headed: bool,
    /// The driver of each context, by the browser's id for it.
    owners: Mutex<HashMap<String, Weak<Shared>>>,
    /// Windows on a screen share real focus, so their input takes turns.
    screen: Arc<tokio::sync::Mutex<()>>,
}

impl Browser {
    /// Starts the process without waiting for it. Needs a Tokio runtime.
    pub fn launch(launch: &Launch) -> Result<Arc<Self>> {
        let program = launch.program()?;
        let (process, pipes) = Process::spawn(&program, &launch.arguments(&program))?;
        let browser = Arc::new_cyclic(|browser: &Weak<Self>| {
            let connection = Connection::open(pipes, Arc::new(Router(browser.clone())));
            let root = connection.link(None);
            Self { process, connection, root, headed: launch.headed, owners: Mutex::default(), screen: Arc::default() }
        });
        browser.root.send(attach::auto_attach(&["page"]));
        Ok(browser)
    }

    pub fn is_alive(&self) -> bool {
        self.connection.is_open()
    }

    /// Ends the process and removes its profile now.
    pub fn kill(&self) {
        self.connection.close();
        self.process.kill();
    }

    fn death(&self) -> Error {
        self.process.death()
    }

    fn drivers(&self) -> Vec<Arc<Shared>> {
        let mut drivers: Vec<_> = self.owners.lock().values().filter_map(Weak::upgrade).collect();
        drivers.sort_by_key(Arc::as_ptr);
        drivers.dedup_by_key(|driver| Arc::as_ptr(driver));
        drivers
    }
}

/// Passes the browser's own events to the drivers that they concern.
struct Router(Weak<Browser>);

impl Listener for Router {
    fn hear(&self, notice: &Notice) {
        let Some(browser) = self.0.upgrade() else { return };
        if notice.method != "Target.attachedToTarget" {
            return browser.drivers().iter().for_each(|driver| driver.hear_browser(notice));
        }
        let Some(attached) = notice.read::<Attached>() else { return };
        let owner = browser.owners.lock().get(&attached.target_info.browser_context_id).and_then(Weak::upgrade);
        match owner {
            Some(driver) => driver.adopt_tab(attached),
            // No policy covers it.
            None => browser.root.send(CloseTargetParams::new(attached.target_info.target_id)),
        }
    }

    fn closed(&self) {
        for driver in self.0.upgrade().iter().flat_map(|browser| browser.drivers()) {
            driver.wake();
        }
    }
}
