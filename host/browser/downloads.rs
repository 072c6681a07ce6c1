//! Downloads. The browser writes each to the context's private folder, under a name that no site chose.

use std::path::PathBuf;

use chromiumoxide::cdp::browser_protocol::browser::CancelDownloadParams;
use serde::Deserialize;

use super::connection::Notice;
use super::driver::Shared;
use super::frames::site_of;
use super::state::Role;
use crate::command::{Code, Error, Event, Id, Result};

pub(super) struct Download {
    pub context: Id,
    guid: String,
    name: String,
    bytes: u64,
    end: Option<Result<()>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Begun {
    frame_id: String,
    guid: String,
    url: String,
    suggested_filename: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Progress {
    guid: String,
    received_bytes: f64,
    state: String,
}

pub(super) fn over_file_limit(what: &str, limit: u64) -> Error {
    Error::new(Code::Limit, format!("the {what} are over their limit of {limit} bytes (--max-files)"))
}

impl Shared {
    pub fn on_download_begun(&self, notice: &Notice) -> Option<()> {
        let Begun { frame_id, guid, url, suggested_filename: name } = notice.read()?;
        let mut state = self.state.lock();
        let tab = state.tabs.values_mut().find(|tab| tab.frames.iter().any(|frame| frame.key == frame_id))?;
        let frame = tab.frame_by_key(&frame_id)?;
        (frame.pending, frame.requested) = (None, false);
        let site = site_of(&url).unwrap_or_else(|| frame.site.clone());
        tab.watch.has_download = true;
        // A popup that only downloads is never listed.
        let (context, popup) = (tab.context, (tab.role == Role::Popup).then_some(tab.id));
        let shown_in = if popup.is_some() { tab.opener } else { Some(tab.id) };
        if let Err(refusal) = self.gate.read(&site) {
            let browser_context_id = Some(state.contexts[&context].key.clone().into());
            self.browser.root.send(CancelDownloadParams { guid, browser_context_id });
            self.gate.emit(Event::Blocked { site: site.authority().into(), reason: refusal.message });
        } else {
            let id = self.ids.other();
            state.downloads.insert(id, Download { context, guid, name: name.clone(), bytes: 0, end: None });
            let tab = shown_in.or(state.contexts[&context].active_tab)?;
            self.gate.emit(Event::Download { tab, download: id, url, suggested_name: name });
        }
        popup.map(|popup| self.drop_tab(&mut state, popup))
    }

    pub fn on_download_progress(&self, notice: &Notice) -> Option<()> {
        let progress: Progress = notice.read()?;
        let mut state = self.state.lock();
        let state = &mut *state;
        let others: u64 =
            state.downloads.values().filter(|other| other.guid != progress.guid).map(|other| other.bytes).sum();
        let download =
            state.downloads.values_mut().find(|download| download.guid == progress.guid && download.end.is_none())?;
        download.bytes = progress.received_bytes as u64;
        let limit = self.caps.file_bytes;
        download.end = if download.bytes + others > limit {
            let context = &state.contexts[&download.context];
            self.browser.root.send(CancelDownloadParams {
                guid: progress.guid,
                browser_context_id: Some(context.key.clone().into()),
            });
            std::fs::remove_file(context.folder.join(&download.guid)).ok();
            download.bytes = 0;
            Some(Err(over_file_limit("downloads", limit)))
        } else {
            match progress.state.as_str() {
                "completed" => Some(Ok(())),
                "canceled" => {
                    Some(Err(Error::new(Code::Network, format!("the download of {:?} failed", download.name))))
                }
                _ => None,
            }
        };
        Some(())
    }

    pub async fn finished_download(&self, id: Id) -> Result<(PathBuf, String)> {
        self.until(|state| {
            let gone = || Error::new(Code::Closed, format!("download {id} never existed, or went with its context"));
            let download = state.downloads.get(&id).ok_or_else(gone)?;
            let file = || (state.contexts[&download.context].folder.join(&download.guid), download.name.clone());
            Ok(download.end.clone().transpose()?.map(|()| file()))
        })
        .await
    }
}
