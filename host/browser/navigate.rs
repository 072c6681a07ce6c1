//! Navigations that a command starts, and waits for loads and URLs.

use std::time::Duration;

use chromiumoxide::cdp::browser_protocol::page::{
    GetNavigationHistoryParams, NavigateParams, NavigateToHistoryEntryParams, ReloadParams, StopLoadingParams,
};
use serde::Deserialize;
use url::Url;

use super::connection::Link;
use super::dialogs::wave_away;
use super::frames::{Frame, blank_site, site_of};
use super::job::{Job, crashed};
use super::locate::{Locator, frame_gone};
use super::state::{State, Tab};
use crate::command::{
    Code, Error, Glob, HistoryStep, Id, LoadState, NavigateOptions, Navigated, Outcome, Result, Target,
};

const PATIENCE_WITH_MOVE: Duration = Duration::from_secs(5);

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct History {
    current_index: usize,
    entries: Vec<HistoryEntry>,
}

#[derive(Deserialize)]
struct HistoryEntry {
    id: i64,
    url: String,
}

/// Stops a navigation whose command was given up, so that it does not land later, or stall the page's reads.
struct Abandoned(Option<Link>);

impl Drop for Abandoned {
    fn drop(&mut self) {
        self.0.take().inspect(|link| link.send(StopLoadingParams::default()));
    }
}

pub(super) fn frame_in(state: &mut State, tab: Id, frame: Id) -> Result<&mut Frame> {
    let tab = state.tab(tab)?;
    if tab.crashed && !tab.main().is_navigating() {
        return Err(crashed());
    }
    tab.frame_mut(frame).ok_or_else(frame_gone)
}

impl Job<'_> {
    /// Readies a frame to be left. Gives its link, its key and its count of moves.
    fn leave(&self, tab: Id, frame: Option<Id>, site: &Url) -> Result<(Link, Id, String, u64)> {
        self.proceed(site)?;
        self.waiting("the server has not answered");
        let mut state = self.driver.state.lock();
        let tab = state.tab(tab)?;
        wave_away(tab);
        if frame.is_none_or(|frame| frame == tab.main().id) {
            // While one navigation is pending the page hears nothing, and would look stuck.
            if tab.main().is_navigating() {
                tab.link().send(StopLoadingParams::default());
            }
            self.driver.free_if_stuck(tab, |tab| tab.main().is_navigating());
        }
        let frame = frame.map_or(Some(tab.main()), |frame| tab.frame(frame));
        let frame = frame.ok_or_else(frame_gone)?;
        Ok((frame.link.clone(), frame.id, frame.key.clone(), frame.moves))
    }

    pub async fn navigate(&self, target: &Target, url: &str, options: &NavigateOptions) -> Result<Navigated> {
        let (tab, frame) = (target.tab, self.frame_of(target).await?);
        let (link, _, key, moves) = self.leave(tab, Some(frame), &site_of(url).unwrap_or_else(blank_site))?;
        let mut abandoned = Abandoned(Some(link.clone()));
        let navigate = NavigateParams {
            frame_id: Some(key.into()),
            referrer: options.referer.clone(),
            ..NavigateParams::new(url)
        };
        let started = link.call(navigate).await;
        abandoned.0 = None;
        let started = started?;
        let loader = started.loader_id.map(String::from);
        let failure = started.error_text.filter(|text| !text.is_empty());
        if failure.as_deref() != Some("net::ERR_ABORTED") {
            // After a failure this waits for the error page, which would otherwise cut into the next navigation.
            let committed = self.driver.until(|state| {
                let frame = frame_in(state, tab, frame)?;
                let is_there = loader.as_ref().map_or(frame.moves > moves, |loader| frame.loaders.contains(loader));
                Ok((is_there || (failure.is_some() && !frame.is_navigating())).then_some(()))
            });
            committed.await?;
        }
        // An error status with no body shows the browser's own page, but is an answer all the same.
        match failure.filter(|failure| failure != "net::ERR_HTTP_RESPONSE_CODE_FAILURE") {
            Some(_) if started.is_download == Some(true) => {
                Err(Error::new(Code::Network, "Download is starting").with_outcome(Outcome::Completed))
            }
            Some(failure) => Err(self.cause(tab, frame, loader.as_deref(), &failure)),
            None => self.arrive(tab, frame, loader.is_some(), options.wait_until).await,
        }
    }

    /// Why a navigation failed. The browser knows only that the gate or the proxy refused.
    fn cause(&self, tab: Id, frame: Id, loader: Option<&str>, failure: &str) -> Error {
        let mut state = self.driver.state.lock();
        let known = state.tabs.get_mut(&tab).and_then(|tab| tab.frame_mut(frame)?.refusal.take());
        let known = known.or_else(|| proxy_failure(&mut state, tab, loader?).filter(|_| failure.contains("SOCKS")));
        if known.as_ref().is_some_and(|error| error.code == Code::Denied) {
            let request = state.tabs.get_mut(&tab).and_then(|tab| tab.traffic.request(loader?));
            let was_redirected = request.is_some_and(|request| request.redirected_from.is_some());
            self.reached(if was_redirected { Outcome::Unknown } else { Outcome::NotStarted });
        }
        known.unwrap_or_else(|| Error::new(Code::Network, failure))
    }

    async fn arrive(&self, tab: Id, frame: Id, is_new_document: bool, wait_until: LoadState) -> Result<Navigated> {
        self.reached(Outcome::Completed);
        let response = {
            let mut state = self.driver.state.lock();
            let arrived = frame_in(&mut state, tab, frame)?;
            arrived.refusal.take().map_or(Ok(()), Err)?;
            let loader = arrived.loaders.last().cloned().filter(|_| is_new_document).unwrap_or_default();
            state.tab(tab)?.traffic.response(&loader)
        };
        let url = self.wait_in_frame(tab, frame, None, wait_until).await?;
        Ok(Navigated { url, response })
    }

    pub async fn history(&self, tab: Id, step: HistoryStep, wait_until: LoadState) -> Result<Navigated> {
        let (link, url) = self.driver.state.lock().tab(tab).map(|tab| (tab.link().clone(), tab.main().url.clone()))?;
        let History { current_index, entries } = link.call_as(GetNavigationHistoryParams::default()).await?;
        let index = match step {
            HistoryStep::Back => current_index.checked_sub(1),
            HistoryStep::Forward => Some(current_index + 1),
            HistoryStep::Reload => Some(current_index),
        };
        let Some(entry) = index.and_then(|index| entries.get(index)) else {
            return Ok(Navigated { url, response: None });
        };
        let site = site_of(&entry.url).unwrap_or_else(blank_site);
        self.clear(&site, Some(&entry.url)).await?;
        let (link, frame, _, _) = self.leave(tab, None, &site)?;
        // An entry may differ from the current one in a child frame alone.
        let progress = |tab: &Tab| {
            (
                tab.frames.iter().map(|frame| (frame.id, frame.moves)).collect::<Vec<_>>(),
                tab.main().loaders.last().cloned(),
            )
        };
        let (moves, loader) = progress(self.driver.state.lock().tab(tab)?);
        match step {
            HistoryStep::Reload => link.call(ReloadParams::default()).await.map(drop)?,
            _ => link.call(NavigateToHistoryEntryParams::new(entry.id)).await.map(drop)?,
        }
        let mut abandoned = Abandoned(Some(link));
        let mut has_started = false;
        let ended = self.driver.until(|state| {
            let tab = state.tab(tab)?;
            has_started |= tab.main().is_navigating() || tab.main().refusal.is_some();
            Ok((!tab.main().is_navigating() && (has_started || progress(tab).0 != moves)).then_some(()))
        });
        ended.await?;
        // The browser can say that it has stopped before the page says that it has moved.
        let moved = self.driver.until(|state| {
            state.tab(tab).map(|tab| (progress(tab).0 != moves || tab.main().refusal.is_some()).then_some(()))
        });
        self.spare(PATIENCE_WITH_MOVE, moved).await;
        abandoned.0 = None;
        let ((now, current), failed) =
            self.driver.state.lock().tab(tab).map(|tab| (progress(tab), tab.main().failed))?;
        let has_moved = now != moves;
        let has_answer =
            self.driver.state.lock().tab(tab)?.traffic.response(current.as_deref().unwrap_or_default()).is_some();
        match (has_moved, failed && !has_answer) {
            (false, _) => Err(self.cause(tab, frame, None, "net::ERR_ABORTED")),
            (_, true) => Err(self.cause(tab, frame, current.as_deref(), "net::ERR_SOCKS_CONNECTION_FAILED")),
            _ => self.arrive(tab, frame, current != loader, wait_until).await,
        }
    }

    async fn frame_of(&self, target: &Target) -> Result<Id> {
        let locator = Locator::new(target)?;
        if !locator.is_document() {
            return Err(Error::invalid("that selector names an element, and not a frame"));
        }
        Ok(self.retry(|| self.last_frame(&locator)).await?.0)
    }

    pub async fn wait_for_url(&self, target: &Target, pattern: Option<&str>, state: LoadState) -> Result<()> {
        let glob = pattern.map(Glob::new).transpose()?;
        self.wait_in_frame(target.tab, self.frame_of(target).await?, glob.as_ref(), state).await.map(drop)
    }

    /// Gives the frame's URL once it matches `glob` and has loaded as far as `wanted`.
    pub async fn wait_in_frame(&self, tab: Id, frame: Id, glob: Option<&Glob>, wanted: LoadState) -> Result<String> {
        let mut has_matched = glob.is_none();
        self.driver
            .until(|state| {
                let frame = frame_in(state, tab, frame)?;
                self.driver.gate.read(&frame.site)?;
                has_matched |= glob.is_some_and(|glob| glob.matches(&frame.url));
                if has_matched && frame.load >= wanted {
                    return Ok(Some(frame.url.clone()));
                }
                let problem = if has_matched { "has not finished loading" } else { "does not match" };
                self.waiting(format!("{} {problem}", frame.url));
                Ok(None)
            })
            .await
    }
}

/// What the proxy knows of why a navigation's request failed.
pub(super) fn proxy_failure(state: &mut State, tab: Id, loader: &str) -> Option<Error> {
    let tab = state.tabs.get_mut(&tab)?;
    let url = Url::parse(&tab.traffic.request(loader)?.url).ok()?;
    state.contexts.get(&tab.context)?.proxy.failure(&url)
}
