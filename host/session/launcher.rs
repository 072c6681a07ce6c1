//! The browser process, the way out to the network and the model, which a host's sessions share.

use std::sync::Arc;

use parking_lot::Mutex;

use crate::browser::{Browser, Launch};
use crate::command::Result;
use crate::model::Model;
use crate::network::Network;

pub(crate) struct Launcher {
    pub launch: Launch,
    running: Mutex<Option<Arc<Browser>>>,
    pub network: Network,
    pub model: Model,
}

impl Launcher {
    pub fn new(launch: Launch, network: Network, model: Model) -> Self {
        Self { launch, running: Mutex::default(), network, model }
    }

    /// The running browser, or a new one in place of none or of one that died.
    pub fn browser(&self) -> Result<Arc<Browser>> {
        let mut running = self.running.lock();
        if let Some(dead) = running.take_if(|browser| !browser.is_alive()) {
            dead.kill();
        }
        match &*running {
            Some(browser) => Ok(browser.clone()),
            None => Ok(running.insert(Browser::launch(&self.launch)?).clone()),
        }
    }

    pub fn close(&self) {
        if let Some(browser) = self.running.lock().take() {
            browser.kill();
        }
    }
}
