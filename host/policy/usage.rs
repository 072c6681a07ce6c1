//! What a session has used of its policy.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use super::{Endpoint, Grant, Need, Policy, Site};

/// A page can name hosts without end.
const MAX_SITES: usize = 4096;

/// The record from which the smallest policy that repeats a run is made.
#[derive(Debug, Default)]
pub(crate) struct Usage {
    read: BTreeSet<Site>,
    acted_on: BTreeSet<Site>,
    loaded: BTreeMap<Site, Endpoint>,
    /// The switches and folders alone.
    switches: Policy,
}

impl Usage {
    pub fn note(&mut self, need: Need, endpoint: &Endpoint) {
        let site = endpoint.site();
        match need {
            Need::Load if self.loaded.len() < MAX_SITES => _ = self.loaded.insert(site, endpoint.clone()),
            Need::Read | Need::Open if self.read.len() < MAX_SITES => _ = self.read.insert(site),
            Need::Load | Need::Read | Need::Open => {}
            Need::Input | Need::Eval | Need::Cookies => _ = self.acted_on.insert(site),
        }
        self.switches.allow_eval |= need == Need::Eval;
        self.switches.allow_cookies |= need == Need::Cookies;
    }

    pub fn note_grant(&mut self, grant: Grant) {
        match grant {
            Grant::Eval => self.switches.allow_eval = true,
            Grant::Cookies => self.switches.allow_cookies = true,
            Grant::Clipboard => self.switches.allow_clipboard = true,
        }
    }

    pub fn used_eval(&self) -> bool {
        self.switches.allow_eval
    }

    /// The smallest policy that allows all that was noted, and lets pages load nothing that `granted` stopped.
    pub fn policy(&self, granted: &Policy, dir: Vec<PathBuf>, out: Option<PathBuf>) -> Policy {
        let mut policy = Policy {
            allow: self.acted_on.iter().cloned().collect(),
            allow_read: self.read.difference(&self.acted_on).cloned().collect(),
            deny: granted.deny.clone(),
            strict_network: granted.is_strict() && !self.switches.allow_eval,
            dir,
            out,
            ..self.switches.clone()
        };
        for (site, endpoint) in &self.loaded {
            let private_rule = granted.private_rule(endpoint);
            let needs_naming = site.is_literal() && private_rule.is_some() && policy.private_rule(endpoint).is_none();
            if needs_naming || !policy.decide(Need::Load, endpoint).allows() {
                policy.allow_load.push(site.clone());
            }
            if !site.is_literal() && granted.allow_private.iter().any(|rule| rule.covers(endpoint)) {
                policy.allow_private.push(site.clone());
            }
        }
        policy
    }
}
