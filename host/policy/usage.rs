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
    init_scripts: bool,
    /// The grants that are one switch each.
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

    /// Takes back a load that the rules allowed by name, but whose address was refused.
    pub fn forget_load(&mut self, site: &Site) {
        self.loaded.remove(site);
    }

    pub fn note_grant(&mut self, grant: Grant) {
        match grant {
            Grant::Eval => self.switches.allow_eval = true,
            Grant::Cookies => self.switches.allow_cookies = true,
            Grant::Clipboard => self.switches.allow_clipboard = true,
            Grant::Model => self.switches.allow_model = true,
        }
    }

    /// Init scripts run on every site that allows eval.
    pub fn note_init_script(&mut self) {
        self.init_scripts = true;
    }

    /// The sites that were read or acted on.
    pub fn sites(&self) -> Vec<Site> {
        self.read.union(&self.acted_on).cloned().collect()
    }

    /// The smallest policy that allows all that was noted, and lets pages load nothing that `granted` stopped.
    pub fn policy(&self, granted: &Policy, dir: Vec<PathBuf>, out: Option<PathBuf>) -> Policy {
        let scripted = self.loaded.iter().filter(|(site, endpoint)| {
            self.init_scripts && self.read.contains(site) && granted.decide(Need::Eval, endpoint).allows()
        });
        let allow: BTreeSet<Site> = scripted.map(|(site, _)| site).chain(&self.acted_on).cloned().collect();
        let mut policy = Policy {
            allow_read: self.read.difference(&allow).cloned().collect(),
            allow: allow.into_iter().collect(),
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
