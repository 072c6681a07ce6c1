//! The whole permission decision.

use serde::Serialize;

use super::{Endpoint, Policy, Site};

/// What is wanted of a site.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Need {
    /// A page connects to it.
    Load,
    Read,
    /// The script navigates to it.
    Open,
    Input,
    Eval,
    Cookies,
}

/// A grant that is one switch.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Grant {
    Eval,
    Cookies,
    Clipboard,
    Model,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Decision {
    Allow,
    Ask,
    Deny,
    /// For the trace alone: the command ended before any rule was applied.
    None,
}

/// A decision and its grounds.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub(crate) struct Ruling {
    pub decision: Decision,
    /// The rule that decided, as a flag, or what was lacking.
    pub rule: String,
    /// What would allow it.
    #[serde(skip)]
    pub remedy: Option<String>,
}

impl Ruling {
    pub fn allow(rule: impl Into<String>) -> Self {
        Self { decision: Decision::Allow, rule: rule.into(), remedy: None }
    }

    pub fn deny(rule: impl Into<String>, remedy: Option<String>) -> Self {
        Self { decision: Decision::Deny, rule: rule.into(), remedy }
    }

    fn ask(rule: impl Into<String>, remedy: String) -> Self {
        Self { decision: Decision::Ask, rule: rule.into(), remedy: Some(remedy) }
    }

    pub fn allows(&self) -> bool {
        self.decision == Decision::Allow
    }
}

fn narrowest<'a>(sites: impl IntoIterator<Item = &'a Site>, endpoint: &Endpoint) -> Option<&'a Site> {
    sites.into_iter().filter(|site| site.covers(endpoint)).max_by_key(|site| site.narrowness())
}

impl Policy {
    /// Deny beats ask beats allow. A read-only rule holds unless a rule at least as narrow grants more.
    pub(crate) fn decide(&self, need: Need, endpoint: &Endpoint) -> Ruling {
        if let Some(site) = narrowest(&self.deny, endpoint) {
            return Ruling::deny(format!("--deny {site}"), None);
        }
        let asked = narrowest(&self.ask, endpoint);
        let allowed = narrowest(self.allow.iter().chain(self.allow_all.then_some(&Site::ANY)), endpoint);
        let read_only = narrowest(&self.allow_read, endpoint)
            .filter(|read_only| asked.iter().chain(&allowed).all(|site| site.narrowness() < read_only.narrowness()));
        let looks = matches!(need, Need::Load | Need::Read);
        let allow_it = || format!("--allow {}", endpoint.site());

        let ruling = match (read_only, asked, allowed) {
            (Some(site), ..) if !looks && need != Need::Open => {
                Ruling::deny(format!("--allow-read {site} allows reading only"), Some(allow_it()))
            }
            (_, Some(site), _) if looks => Ruling::allow(format!("--ask {site}")),
            (_, Some(site), _) => {
                Ruling::ask(format!("--ask {site}"), format!("{} in place of --ask {site}", allow_it()))
            }
            (Some(site), ..) => Ruling::allow(format!("--allow-read {site}")),
            (.., Some(_)) if self.allow_all => Ruling::allow("--allow-all"),
            (.., Some(site)) => Ruling::allow(format!("--allow {site}")),
            _ if need == Need::Load => self.decide_stranger(endpoint),
            _ => Ruling::ask("that site is not granted", allow_it()),
        };
        match need {
            Need::Open | Need::Input => ruling,
            Need::Load | Need::Read => unasked(ruling),
            Need::Eval => self.with_grant(Grant::Eval, unasked(ruling)),
            Need::Cookies => self.with_grant(Grant::Cookies, unasked(ruling)),
        }
    }

    /// Decides whether a page may load from a site that is not granted.
    fn decide_stranger(&self, endpoint: &Endpoint) -> Ruling {
        match narrowest(&self.allow_load, endpoint) {
            Some(site) => Ruling::allow(format!("--allow-load {site}")),
            None if !self.is_strict() && self.grants_a_site() => Ruling::allow("pages may load from public hosts"),
            None => Ruling::deny("the network is strict", Some(format!("--allow-load {}", endpoint.site()))),
        }
    }

    /// Decides for a blank tab that no site made.
    pub(crate) fn decide_blank(&self, need: Need) -> Ruling {
        // Code in a blank tab can send requests to every granted site, so some site must take input.
        let only_guarded_sites = self.grants_a_site() && self.allow.is_empty() && !self.allow_all;
        match need {
            Need::Eval if only_guarded_sites => {
                self.with_grant(Grant::Eval, Ruling::deny("no site has --allow", Some("--allow SITE".into())))
            }
            Need::Eval => self.decide_grant(Grant::Eval),
            Need::Cookies => self.decide_grant(Grant::Cookies),
            Need::Load | Need::Read | Need::Open | Need::Input => Ruling::allow("the tab is blank"),
        }
    }

    /// Decides whether the session may open, arrange and close its own tabs and contexts.
    pub(crate) fn decide_arranging(&self) -> Ruling {
        if self.grants_a_site() || self.allow_eval {
            Ruling::allow("any site grant")
        } else {
            Ruling::ask("no site is granted", "--allow SITE".into())
        }
    }

    pub(crate) fn decide_grant(&self, grant: Grant) -> Ruling {
        let (granted, flag, what) = match grant {
            Grant::Eval => (self.allow_eval, "--allow-eval", "eval is"),
            Grant::Cookies => (self.allow_cookies, "--allow-cookies", "cookies and credentials are"),
            Grant::Clipboard => (self.allow_clipboard, "--allow-clipboard", "the clipboard is"),
            Grant::Model => (self.allow_model, "--allow-model", "the model is"),
        };
        match (self.allow_all, granted) {
            (true, _) => Ruling::allow("--allow-all"),
            (_, true) => Ruling::allow(flag),
            _ => Ruling::deny(format!("{what} not granted"), Some(flag.into())),
        }
    }

    /// Requires `grant` as well as a ruling on the site, and names every flag that is lacking.
    fn with_grant(&self, grant: Grant, on_site: Ruling) -> Ruling {
        let on_grant = self.decide_grant(grant);
        match (&on_site.remedy, &on_grant.remedy) {
            (None, _) => on_grant,
            (Some(site), Some(flag)) => Ruling::deny(on_site.rule, Some(format!("{flag} {site}"))),
            (Some(_), None) => on_site,
        }
    }

    /// The decision on [`Need::Eval`] as a JavaScript regular expression over origins, for pages to apply.
    pub(crate) fn eval_origins(&self) -> String {
        fn none_of<'a>(sites: impl Iterator<Item = &'a Site>) -> String {
            sites.map(|site| format!("(?!{})", site.origin_pattern())).collect()
        }
        if !self.decide_grant(Grant::Eval).allows() {
            return "(?!)".into();
        }
        let mut alternatives = String::from("(?!)");
        for site in self.allow.iter().chain(self.allow_all.then_some(&Site::ANY)) {
            let narrower = self.allow_read.iter().filter(|read_only| read_only.narrowness() > site.narrowness());
            alternatives += &format!("|{}(?:{})", none_of(narrower), site.origin_pattern());
        }
        format!("^{}(?:{alternatives})", none_of(self.deny.iter().chain(&self.ask)))
    }

    /// The rule by which `endpoint` may be at a private or loopback address.
    pub(crate) fn private_rule(&self, endpoint: &Endpoint) -> Option<&Site> {
        let literals = self.granted_sites().chain(&self.allow_load).filter(|site| site.is_literal());
        narrowest(literals.chain(&self.allow_private).chain(self.allow_all.then_some(&Site::ANY)), endpoint)
    }

    /// A site that receives the cookies of `domain`, and for which `need` is allowed.
    pub(crate) fn cookie_receiver(&self, need: Need, domain: &str) -> Option<Endpoint> {
        let mut receivers = self.granted_sites().filter_map(|site| site.receiver_of(domain));
        receivers.find(|endpoint| self.decide(need, endpoint).allows())
    }

    pub(super) fn is_strict(&self) -> bool {
        self.strict_network || self.allow_eval
    }

    fn granted_sites(&self) -> impl Iterator<Item = &Site> {
        self.allow.iter().chain(&self.allow_read).chain(&self.ask).chain(self.allow_all.then_some(&Site::ANY))
    }

    fn grants_a_site(&self) -> bool {
        self.granted_sites().next().is_some()
    }
}

/// Turns a question into a denial, for what is never asked.
fn unasked(ruling: Ruling) -> Ruling {
    if ruling.allows() { ruling } else { Ruling { decision: Decision::Deny, ..ruling } }
}

#[cfg(test)]
mod tests;
