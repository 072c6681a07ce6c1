//! Finds the user's browser, and chooses its command line.

use std::env;
use std::path::{Path, PathBuf};

use chromiumoxide::detection::{DetectionOptions, default_executable};

use super::process::no_browser;
use crate::command::Result;
use crate::unix;

/// How to start the browser.
#[derive(Debug, Clone, Default)]
pub(crate) struct Launch {
    /// The program; else `TABWARDEN_BROWSER`, else found.
    pub path: Option<PathBuf>,
    pub headed: bool,
    pub no_sandbox: bool,
}

/// The headless shell starts and runs up to twice as fast as the whole browser.
const SHELLS: [&str; 2] = ["chromium-headless-shell", "chrome-headless-shell"];

const FLAGS: &[&str] = &[
    "--remote-debugging-pipe",
    "--no-startup-window",
    "--no-first-run",
    "--no-default-browser-check",
    "--enable-automation",
    "--password-store=basic",
    "--use-mock-keychain",
    "--disable-popup-blocking",
    "--disable-prompt-on-repost",
    "--disable-search-engine-choice-screen",
    "--disable-dev-shm-usage",
    "--disable-hang-monitor",
    "--disable-back-forward-cache",
    "--force-color-profile=srgb",
    // Every tab runs at full speed, in front or not.
    "--disable-background-timer-throttling",
    "--disable-backgrounding-occluded-windows",
    "--disable-renderer-backgrounding",
    "--disable-ipc-flooding-protection",
    "--allow-pre-commit-input",
    // Nothing leaves but through a context's proxy. The browser's own traffic goes to a proxy that cannot exist.
    "--proxy-server=socks5://0.0.0.0:0",
    "--proxy-bypass-list=<-loopback>",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--disable-quic",
    "--webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
    "--disable-background-networking",
    "--disable-breakpad",
    "--disable-client-side-phishing-detection",
    "--disable-component-extensions-with-background-pages",
    "--disable-component-update",
    "--disable-default-apps",
    "--disable-extensions",
    "--disable-field-trial-config",
    "--disable-sync",
];

/// Without the first, screenshots of tabs in the background hang. The second saves starting a process, and is used only
/// where that process would have no sandbox anyway.
const ENABLED_FEATURES: &str = if cfg!(target_os = "linux") {
    "--enable-features=CDPScreenshotNewSurface,NetworkServiceInProcess2"
} else {
    "--enable-features=CDPScreenshotNewSurface"
};

const DISABLED_FEATURES: &[&str] = &[
    // These talk to Google or to the local network.
    "AutofillServerCommunication",
    "DialMediaRouteProvider",
    "MediaRouter",
    "NetworkTimeServiceQuerying",
    "OptimizationHints",
    "Translate",
    "WebRtcHideLocalIpsWithMdns",
    // These load pages that nobody asked for, out of the navigation gate's sight.
    "HttpsUpgrades",
    "Prerender2",
    // With interception on, this aborts redirects that need a preflight.
    "AvoidCorsURLLoaderRestartOnRedirect",
    // These make each navigation or input wait for work that only a person would notice.
    "DeferRendererTasksAfterInput",
    "PaintHolding",
    "RenderDocument",
    // In the whole browser, each of these starts processes for every new context that no page will use.
    "SpareRendererForSitePerProcess",
    "WebUIOmniboxAimPopup",
    "WebUIOmniboxPopup",
    // Each of these sets up a database for every new context.
    "DIPS",
    "DeclarativePerformanceObserver",
    "DomStorageSqliteInMemory",
];

const HEADLESS_FLAGS: &[&str] = &[
    "--headless",
    "--hide-scrollbars",
    "--mute-audio",
    // Pages see a mouse, as on a desktop.
    "--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4",
];

/// The shell draws each frame into a window that nobody sees. Pages and screenshots go by the viewport instead.
/// The whole browser would slow a page down that shows in so small a window.
const TINY_WINDOW: &str = "--window-size=1,1";

impl Launch {
    pub fn program(&self) -> Result<PathBuf> {
        let named = env::var_os("TABWARDEN_BROWSER").filter(|path| !path.is_empty()).map(PathBuf::from);
        let shell = || if self.headed { None } else { find_shell() };
        let whole = || default_executable(DetectionOptions::default()).ok();
        self.path
            .clone()
            .or(named)
            .or_else(shell)
            .or_else(whole)
            .ok_or_else(|| no_browser("no Chromium, Chrome or Edge was found"))
    }

    pub fn arguments(&self, program: &Path) -> Vec<String> {
        let mut arguments = [FLAGS, &[ENABLED_FEATURES]].concat();
        if !self.headed {
            arguments.extend(HEADLESS_FLAGS);
        }
        if program.file_name().is_some_and(|name| SHELLS.iter().any(|shell| name == *shell)) {
            arguments.push(TINY_WINDOW);
        }
        if self.no_sandbox || unix::is_root() {
            arguments.push("--no-sandbox");
        }
        let features = format!("--disable-features={}", DISABLED_FEATURES.join(","));
        arguments.into_iter().map(str::to_owned).chain([features]).collect()
    }
}

fn find_shell() -> Option<PathBuf> {
    let path = env::var_os("PATH")?;
    // A relative folder would make the working directory, which scripts may write to, a source of programs.
    let folders = env::split_paths(&path).filter(|folder| folder.is_absolute());
    folders.flat_map(|folder| SHELLS.map(|name| folder.join(name))).find(|program| Path::is_file(program))
}
