//! What two policies both allow, as one policy.

use url::Host;

use super::{Policy, Site};

impl Policy {
    /// This policy as a ceiling, cut down to what `job` asks for. Nothing in `job` can widen it.
    ///
    /// A job that grants nothing keeps the ceiling's grants, and one that grants no site keeps its sites. The
    /// folders are the ceiling's. It is for runs that nobody attends, so a site to ask about is denied.
    #[must_use]
    pub(crate) fn narrowed_to(&self, job: &Self) -> Self {
        let job = &job.completed_from(self);
        let both = |grant: fn(&Self) -> bool| [self, job].iter().all(|policy| policy.allow_all || grant(policy));
        let allow_all = self.allow_all && job.allow_all;
        let mut narrowed = Self {
            deny: [&self.deny[..], &self.ask, &job.deny, &job.ask].concat(),
            allow_private: overlaps(&self.private_sites(), &job.private_sites()),
            allow_eval: !allow_all && both(|policy| policy.allow_eval),
            allow_cookies: both(|policy| policy.allow_cookies),
            allow_clipboard: both(|policy| policy.allow_clipboard),
            allow_model: both(|policy| policy.allow_model),
            allow_all,
            // Without this, giving up eval would open the network.
            strict_network: self.is_strict() || job.is_strict(),
            allow_load: overlaps(&self.loadable_sites(), &job.loadable_sites()),
            allow_read: [overlaps(&self.allow_read, &job.open_sites()), overlaps(&self.open_sites(), &job.allow_read)]
                .concat(),
            dir: self.dir.clone(),
            out: self.out.clone(),
            ..Self::default()
        };
        for own in &self.input_sites() {
            for asked in &job.input_sites() {
                narrowed.allow_overlap(own, asked, self.read_only_within(own).chain(job.read_only_within(asked)));
            }
        }
        narrowed.drop_new_addresses();
        narrowed.deny_doubled_www();
        narrowed
    }

    /// Takes from `ceiling` the kinds of grant that this job says nothing about.
    fn completed_from(&self, ceiling: &Self) -> Self {
        if !self.open_sites().is_empty() || !self.ask.is_empty() {
            return self.clone();
        }
        let own_or = |own: &Vec<Site>, other: Vec<Site>| if own.is_empty() { other } else { own.clone() };
        let mut completed = Self {
            allow: ceiling.input_sites(),
            allow_read: ceiling.allow_read.clone(),
            allow_load: own_or(&self.allow_load, ceiling.allow_load.clone()),
            allow_private: own_or(&self.allow_private, ceiling.private_sites()),
            ..self.clone()
        };
        if !(self.allow_eval || self.allow_cookies || self.allow_clipboard || self.allow_model) {
            let Self { allow_eval, allow_cookies, allow_clipboard, allow_model, allow_all, .. } = *ceiling;
            completed = Self { allow_eval, allow_cookies, allow_clipboard, allow_model, allow_all, ..completed };
        }
        completed
    }

    /// Allows input where two sites overlap, but for the `read_only` parts of either.
    fn allow_overlap<'a>(&mut self, a: &Site, b: &Site, read_only: impl Iterator<Item = &'a Site>) {
        let Some(site) = overlap(a, b) else { return };
        let read_only: Vec<_> = read_only.filter_map(|part| overlap(part, &site)).collect();
        // A read-only rule holds only against a wider one.
        if read_only.iter().all(|part| part.narrowness() > site.narrowness()) {
            self.allow.push(site);
        }
        self.allow_read.extend(read_only);
    }

    /// Naming an address lets it be a private one, which the `*` that it overlapped with did not.
    fn drop_new_addresses(&mut self) {
        let private = &self.allow_private;
        let is_new = |site: &mut Site| {
            site.is_literal() && !private.iter().any(|known| overlap(known, site).as_ref() == Some(site))
        };
        for sites in [&mut self.allow, &mut self.allow_load] {
            sites.retain_mut(|site| !is_new(site));
        }
        self.deny.extend(self.allow_read.extract_if(.., is_new));
    }

    /// `example.com` overlaps with `www.example.com`, but not with the `www.` that goes with that in turn.
    fn deny_doubled_www(&mut self) {
        for site in [&self.allow, &self.allow_read, &self.allow_load, &self.allow_private].into_iter().flatten() {
            if let Some(Host::Domain(name)) = &site.host
                && name.starts_with("www.")
            {
                self.deny.push(Site { host: Some(Host::Domain(format!("www.{name}"))), ..Site::ANY });
            }
        }
    }

    fn read_only_within<'a>(&'a self, site: &'a Site) -> impl Iterator<Item = &'a Site> {
        self.allow_read.iter().filter(|read_only| read_only.narrowness() > site.narrowness())
    }

    fn input_sites(&self) -> Vec<Site> {
        self.allow.iter().cloned().chain(self.allow_all.then_some(Site::ANY)).collect()
    }

    fn open_sites(&self) -> Vec<Site> {
        [self.input_sites(), self.allow_read.clone()].concat()
    }

    fn loadable_sites(&self) -> Vec<Site> {
        let open = self.open_sites();
        let any = (!self.is_strict() && !open.is_empty()).then_some(Site::ANY);
        open.into_iter().chain(self.allow_load.clone()).chain(any).collect()
    }

    fn private_sites(&self) -> Vec<Site> {
        let addresses = self.loadable_sites().into_iter().filter(Site::is_literal);
        addresses.chain(self.allow_private.clone()).chain(self.allow_all.then_some(Site::ANY)).collect()
    }
}

fn overlaps(these: &[Site], those: &[Site]) -> Vec<Site> {
    let mut sites: Vec<_> = these.iter().flat_map(|a| those.iter().filter_map(move |b| overlap(a, b))).collect();
    sites.sort();
    sites.dedup();
    sites
}

/// The site of the origins that are in both.
fn overlap(a: &Site, b: &Site) -> Option<Site> {
    fn agreed<T: PartialEq>(a: Option<T>, b: Option<T>) -> Option<Option<T>> {
        (a.is_none() || b.is_none() || a == b).then(|| a.or(b))
    }
    let (wide, narrow) = if a.narrowness() < b.narrowness() { (a, b) } else { (b, a) };
    let (port, secure) = (agreed(a.port, b.port)?, agreed(a.secure, b.secure)?);
    let subdomains = narrow.subdomains && (wide.subdomains || wide.host.is_none());
    let shares_hosts = narrow.host.as_ref().is_none_or(|host| wide.covers_host(host));
    shares_hosts.then(|| Site { host: narrow.host.clone(), subdomains, port, secure })
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;
    use crate::policy::{Endpoint, Grant, Need};

    const NEEDS: [Need; 6] = [Need::Load, Need::Read, Need::Open, Need::Input, Need::Eval, Need::Cookies];
    const HOSTS: [&str; 7] =
        ["a.test", "www.a.test", "shop.a.test", "b.test", "localhost", "www.localhost", "10.0.0.1"];
    const UNNAMED_HOSTS: [&str; 5] = ["www.www.a.test", "x.www.a.test", "x.shop.a.test", "www.www.localhost", "c.test"];

    fn sites(rng: &mut Rng, most: usize) -> Vec<Site> {
        let site = |rng: &mut Rng| {
            let host = rng.choice(HOSTS).unwrap();
            let host = rng.choice([host.into(), host.into(), format!("*.{host}"), "*".into()]).unwrap();
            let (scheme, port) = (rng.choice(["", "", "https://", "http://"]), rng.choice(["", "", ":443", ":81"]));
            format!("{}{host}{}", scheme.unwrap(), port.unwrap()).parse().ok()
        };
        (0..rng.usize(..=most)).filter_map(|_| site(rng)).collect()
    }

    fn policy(rng: &mut Rng) -> Policy {
        let [allow_eval, allow_cookies, allow_clipboard, allow_model, allow_all, strict_network, asks] =
            [(); 7].map(|()| rng.u8(..4) == 0);
        Policy {
            allow: sites(rng, 3),
            allow_read: sites(rng, 2),
            ask: sites(rng, asks.into()),
            deny: sites(rng, 1),
            allow_load: sites(rng, 1),
            allow_private: sites(rng, 1),
            allow_eval,
            allow_cookies,
            allow_clipboard,
            allow_model,
            allow_all,
            strict_network,
            ..Policy::default()
        }
    }

    /// Everything that can be asked of a policy, and whether it is allowed.
    fn answers(policy: &Policy, endpoints: &[(Endpoint, &[Need])]) -> Vec<bool> {
        let mut answers = vec![policy.allow_all || policy.allow_model];
        answers
            .extend([Grant::Eval, Grant::Cookies, Grant::Clipboard].map(|grant| policy.decide_grant(grant).allows()));
        for (endpoint, needs) in endpoints {
            answers.extend(needs.iter().map(|&need| policy.decide(need, endpoint).allows()));
            answers.push(policy.decide(Need::Load, endpoint).allows() && policy.private_rule(endpoint).is_some());
        }
        answers
    }

    /// URLs, and the bare connections that the proxy sees, each with what can be wanted of it.
    fn endpoints() -> Vec<(Endpoint, &'static [Need])> {
        let of_host = |host: &str| {
            let urls = [format!("https://{host}"), format!("http://{host}"), format!("http://{host}:81")];
            let connection = (Endpoint::new(&Host::parse(host).unwrap(), 443), &[Need::Load][..]);
            urls.map(|url| (Endpoint::of(&url.parse().unwrap()).unwrap(), &NEEDS[..])).into_iter().chain([connection])
        };
        HOSTS.into_iter().chain(UNNAMED_HOSTS).flat_map(of_host).collect()
    }

    #[test]
    fn a_job_never_gets_more_than_the_ceiling_or_than_it_asked_for() {
        let (mut rng, endpoints) = (Rng::with_seed(7), endpoints());
        for _ in 0..1500 {
            let (ceiling, job) = (policy(&mut rng), policy(&mut rng));
            let narrowed = answers(&ceiling.narrowed_to(&job), &endpoints);
            for bound in [Some(&ceiling), (!job.open_sites().is_empty()).then_some(&job)].into_iter().flatten() {
                let widened = narrowed.iter().zip(answers(bound, &endpoints)).position(|(got, may)| *got && !may);
                assert_eq!(widened, None, "ceiling {ceiling:?}\njob {job:?}");
            }
        }
    }

    #[test]
    fn a_job_gets_what_both_allow() {
        let read = |rules: &str| Policy::from_toml(&rules.replace("; ", "\n")).unwrap();
        let endpoint = Endpoint::of(&"https://www.a.test".parse().unwrap()).unwrap();
        for (ceiling, job, expected) in [
            ("allow = ['a.test']; allow-eval = true", "", "+++++-"),
            ("allow-all = true", "", "++++++"),
            ("allow-all = true", "allow-cookies = true", "++++-+"),
            ("allow-all = true", "deny = ['a.test']", "------"),
            ("allow-all = true", "allow-read = ['a.test']", "+++---"),
            ("allow = ['a.test']; allow-eval = true", "allow = ['www.a.test']", "++++--"),
            ("allow = ['*.a.test']; allow-cookies = true", "allow-all = true", "++++-+"),
            ("allow = ['*']; allow-read = ['a.test']", "allow = ['a.test']", "+++---"),
            ("allow = ['a.test']; allow-read = ['*']", "allow = ['*:443']", "++++--"),
            ("allow = ['a.test', 'b.test']", "allow = ['b.test']", "+-----"),
            ("allow = ['b.test']; allow-eval = true", "allow = ['b.test']", "------"),
        ] {
            let narrowed = read(ceiling).narrowed_to(&read(job));
            let allowed = NEEDS.map(|need| if narrowed.decide(need, &endpoint).allows() { '+' } else { '-' });
            assert_eq!(String::from_iter(allowed), expected, "{ceiling} | {job}");
        }
    }
}
