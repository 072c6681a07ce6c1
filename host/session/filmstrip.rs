//! Pictures for the trace, of the tab that a step changed or failed in.

use std::time::Duration;

use super::Session;
use super::ticket::NoInput;
use crate::command::{Command, Effect, Id, ImageType, Reply, ScreenshotOptions, Target};

/// A tab behind a dialog or a held request never paints.
const PATIENCE: Duration = Duration::from_secs(3);
const JPEG_QUALITY: u8 = 60;

impl Session {
    /// Adds a picture to step `number` if one can be had.
    pub(super) async fn take_picture(&self, number: u64, command: &Command, failed: bool) {
        let Some(trace) = self.0.warden.trace.as_ref().filter(|trace| trace.takes_pictures) else { return };
        let changes = matches!(command.effect(), Effect::Navigate | Effect::Input | Effect::Eval);
        let Some(tab) = tab_of(command).filter(|_| changes || failed) else { return };
        let Some(open) = self.0.open.lock().await.clone() else { return };
        let options = ScreenshotOptions { format: ImageType::Jpeg, quality: Some(JPEG_QUALITY), ..Default::default() };
        let screenshot = Command::Screenshot { target: Target::page(tab), options };
        if let Ok(Reply::Bytes(image)) = open.driver.execute(&screenshot, &NoInput, PATIENCE).await {
            trace.write_picture(number, &image);
        }
    }
}

fn tab_of(command: &Command) -> Option<Id> {
    let json = serde_json::to_value(command).ok()?;
    json["target"]["tab"].as_u64().or(json["tab"].as_u64())?.try_into().ok()
}
