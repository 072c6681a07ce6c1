//! Contexts: each has its own cookies, storage, proxy and emulated device.

use std::collections::BTreeSet;
use std::sync::Arc;

use chromiumoxide::cdp::browser_protocol::browser::{
    PermissionDescriptor, PermissionSetting, ResetPermissionsParams, SetDownloadBehaviorBehavior,
    SetDownloadBehaviorParams, SetPermissionParams,
};
use chromiumoxide::cdp::browser_protocol::target::{CreateBrowserContextParams, DisposeBrowserContextParams};
use chromiumoxide::cdp::browser_protocol::{emulation, network};
use serde_json::json;

use super::connection::{Fault, Link};
use super::driver::Shared;
use super::job::Job;
use super::state::{Context, Role};
use crate::command::{ContextInfo, ContextOptions, Error, Id, Result, Size};

const LONGEST_SIDE: u32 = 16_384;

pub(super) fn check_viewport(Size { width, height }: Size) -> Result<()> {
    if [width, height].iter().all(|side| (1..=LONGEST_SIDE).contains(side)) {
        return Ok(());
    }
    Err(Error::invalid(format!("a viewport of {width} by {height} is not between 1 and {LONGEST_SIDE} each way")))
}

fn check_options(options: &ContextOptions) -> Result<()> {
    let one_of = |name: &str, value: &Option<String>, allowed: &[&str]| match value {
        Some(value) if !allowed.contains(&value.as_str()) => {
            Err(Error::invalid(format!("{name} is {value:?}, and must be one of: {}", allowed.join(", "))))
        }
        _ => Ok(()),
    };
    one_of("colorScheme", &options.color_scheme, &["light", "dark", "no-preference"])?;
    one_of("reducedMotion", &options.reduced_motion, &["reduce", "no-preference"])?;
    if options.device_scale_factor.is_some_and(|factor| !(0.1..=8.0).contains(&factor)) {
        return Err(Error::invalid("deviceScaleFactor must be between 0.1 and 8"));
    }
    options.viewport.map_or(Ok(()), check_viewport)
}

pub(super) fn device_metrics(options: &ContextOptions, size: Size) -> emulation::SetDeviceMetricsOverrideParams {
    let scale = options.device_scale_factor.unwrap_or(1.0);
    emulation::SetDeviceMetricsOverrideParams {
        screen_width: Some(size.width.into()),
        screen_height: Some(size.height.into()),
        ..emulation::SetDeviceMetricsOverrideParams::new(size.width, size.height, scale, options.is_mobile)
    }
}

/// Applies a context's options to one target.
pub(super) fn emulate(link: &Link, options: &ContextOptions) {
    // Without it, tabs in the background lose focus and their timers.
    link.send(emulation::SetFocusEmulationEnabledParams::new(true));
    let features = [
        ("prefers-color-scheme", options.color_scheme.as_deref().unwrap_or("light")),
        ("prefers-reduced-motion", options.reduced_motion.as_deref().unwrap_or("no-preference")),
    ];
    let features = features.map(|(name, value)| emulation::MediaFeature::new(name, value));
    link.send(emulation::SetEmulatedMediaParams { media: None, features: Some(features.into()) });
    if options.has_touch {
        link.send(emulation::SetTouchEmulationEnabledParams::new(true));
    }
    drop(emulate_checked(link, options));
}

/// Applies the options that only the browser can judge. The result names one that was refused.
pub(super) fn emulate_checked(link: &Link, options: &ContextOptions) -> impl Future<Output = Result<()>> + use<> {
    let mut checks = Vec::new();
    macro_rules! apply {
        ($option:literal, $command:expr) => {
            checks.push(($option, Box::pin(link.call_as($command)) as futures_util::future::BoxFuture<_>))
        };
    }
    if options.user_agent.is_some() || options.locale.is_some() {
        let agent = emulation::SetUserAgentOverrideParams::new(options.user_agent.clone().unwrap_or_default());
        apply!("userAgent", emulation::SetUserAgentOverrideParams { accept_language: options.locale.clone(), ..agent });
    }
    if options.locale.is_some() {
        apply!("locale", emulation::SetLocaleOverrideParams { locale: options.locale.clone() });
    }
    if let Some(zone) = &options.timezone_id {
        apply!("timezoneId", emulation::SetTimezoneOverrideParams::new(zone));
    }
    if let Some(place) = options.geolocation {
        let position = emulation::SetGeolocationOverrideParams::builder().accuracy(place.accuracy);
        apply!("geolocation", position.latitude(place.latitude).longitude(place.longitude).build());
    }
    if !options.extra_http_headers.is_empty() {
        let headers = network::Headers::new(json!(options.extra_http_headers));
        apply!("extraHTTPHeaders", network::SetExtraHttpHeadersParams::new(headers));
    }
    async move {
        for (option, check) in checks {
            let checked: Result<serde::de::IgnoredAny, Fault> = check.await;
            // Tabs that share a process share its locale and time zone.
            if let Err(Fault::Refused(why)) = checked
                && !why.contains("already in effect")
            {
                return Err(Error::invalid(format!("the option {option} was refused: {why}")));
            }
        }
        Ok(())
    }
}

/// Disposes of a context that was not set up to the end.
struct Unfinished<'a>(&'a Shared, Option<Id>);

impl Drop for Unfinished<'_> {
    fn drop(&mut self) {
        self.1.map(|id| self.0.close_context(id));
    }
}

impl Job<'_> {
    pub async fn new_context(&self, options: &ContextOptions) -> Result<Id> {
        check_options(options)?;
        // In a task of its own, so that a context that is made is always known, and so disposed of.
        let opened = tokio::spawn(self.driver.clone().open_context(options.clone())).await;
        let id = opened.map_err(|_| Fault::Gone)??;
        let mut unfinished = Unfinished(self.driver, Some(id));
        self.driver.add_permissions(id, &options.permissions, None).await?;
        if let Some(storage) = &options.storage_state {
            self.load_storage(id, storage).await?;
        }
        unfinished.1 = None;
        self.driver.select_context(id)?;
        Ok(id)
    }
}

impl Shared {
    async fn open_context(self: Arc<Self>, options: ContextOptions) -> Result<Id> {
        let proxy = self.gate.open_proxy().await?;
        let create = CreateBrowserContextParams {
            proxy_server: Some(format!("socks5://{}", proxy.address())),
            proxy_bypass_list: Some("<-loopback>".into()),
            ..Default::default()
        };
        let key = self.browser.root.call(create).await?.browser_context_id;
        let folder = self.browser.process.folder().join(key.as_ref());
        self.browser.root.send(SetDownloadBehaviorParams {
            behavior: SetDownloadBehaviorBehavior::AllowAndName,
            browser_context_id: Some(key.clone()),
            download_path: Some(folder.display().to_string()),
            events_enabled: Some(true),
        });
        let (id, key) = (self.ids.context(), String::from(key));
        self.browser.owners.lock().insert(key.clone(), Arc::downgrade(&self));
        let context = Context {
            key,
            options: Arc::new(options),
            proxy,
            folder,
            active_tab: None,
            opening: 0,
            init_scripts: Vec::new(),
            intercepts: Vec::new(),
            origins: BTreeSet::new(),
            uploaded: 0,
        };
        let mut state = self.state.lock();
        state.contexts.insert(id, context);
        let is_over = state.contexts.len() > self.caps.tabs;
        drop(state);
        if is_over {
            self.close_context(id)?;
            return Err(self.too_many("contexts"));
        }
        Ok(id)
    }

    pub fn list_contexts(&self) -> Vec<ContextInfo> {
        let state = self.state.lock();
        let describe = |(&id, context): (&Id, &Context)| ContextInfo {
            id,
            active: state.active_context == Some(id),
            tabs: state
                .tabs
                .values()
                .filter(|tab| tab.context == id && tab.role == Role::Listed)
                .map(|tab| tab.id)
                .collect(),
            active_tab: context.active_tab,
            base_url: context.options.base_url.clone(),
        };
        state.contexts.iter().map(describe).collect()
    }

    pub fn select_context(&self, id: Id) -> Result<()> {
        let mut state = self.state.lock();
        state.context(id)?;
        state.active_context = Some(id);
        Ok(())
    }

    pub fn close_context(&self, id: Id) -> Result<()> {
        let mut state = self.state.lock();
        let context = state.context(id)?;
        self.browser.owners.lock().remove(&context.key);
        self.browser.root.send(DisposeBrowserContextParams::new(context.key.clone()));
        std::fs::remove_dir_all(&context.folder).ok();
        let tabs: Vec<Id> = state.tabs.values().filter(|tab| tab.context == id).map(|tab| tab.id).collect();
        for tab in tabs {
            self.forget_tab(&mut state, tab);
        }
        state.contexts.remove(&id);
        state.downloads.retain(|_, download| download.context != id);
        if state.active_context == Some(id) {
            state.active_context = state.contexts.keys().next_back().copied();
        }
        self.wake();
        Ok(())
    }

    pub fn close_contexts(&self) {
        let contexts: Vec<Id> = self.state.lock().contexts.keys().copied().collect();
        for context in contexts {
            self.close_context(context).ok();
        }
    }

    pub async fn grant_permissions(&self, context: Id, names: &[String], origin: Option<&str>) -> Result<()> {
        if names.is_empty() {
            let key = self.state.lock().context(context)?.key.clone();
            self.browser.root.call(ResetPermissionsParams { browser_context_id: Some(key.into()) }).await?;
        }
        self.add_permissions(context, names, origin).await
    }

    async fn add_permissions(&self, context: Id, names: &[String], origin: Option<&str>) -> Result<()> {
        let key = self.state.lock().context(context)?.key.clone();
        let set = |name: &str, setting, origin: Option<&str>| SetPermissionParams {
            origin: origin.map(str::to_owned),
            browser_context_id: Some(key.clone().into()),
            ..SetPermissionParams::new(PermissionDescriptor::new(name), setting)
        };

        if !self.gate.has_clipboard() {
            for name in ["clipboard-read", "clipboard-write"] {
                self.browser.root.send(set(name, PermissionSetting::Denied, None));
            }
        }
        for name in names {
            if name.starts_with("clipboard") {
                self.gate.clipboard()?;
            }
            let granted = self.browser.root.call(set(name, PermissionSetting::Granted, origin)).await;
            granted.map_err(|fault| Error::from(fault).note(format_args!("while granting {name:?}")))?;
        }
        Ok(())
    }
}
