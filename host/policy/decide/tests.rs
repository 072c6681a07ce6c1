use super::*;

fn endpoint(url: &str) -> Endpoint {
    Endpoint::of(&url.parse().unwrap()).unwrap()
}

fn policy(rules: &str) -> Policy {
    Policy::from_toml(&rules.replace("; ", "\n")).unwrap()
}

#[test]
fn each_rule_decides_each_need() {
    let needs = [Need::Load, Need::Read, Need::Open, Need::Input, Need::Eval, Need::Cookies];
    for (rules, expected) in [
        ("", "--??--"),
        ("allow = ['shop.a.test']", "++++--"),
        ("allow = ['shop.a.test']; allow-eval = true", "+++++-"),
        ("allow = ['shop.a.test']; allow-cookies = true", "++++-+"),
        ("allow-read = ['shop.a.test']; allow-eval = true; allow-cookies = true", "+++---"),
        ("ask = ['shop.a.test']; allow-eval = true; allow-cookies = true", "++??--"),
        ("allow-all = true", "++++++"),
        ("allow-all = true; deny = ['*.a.test']", "------"),
        ("allow-all = true; ask = ['*.a.test']", "++??--"),
        ("allow-all = true; allow-read = ['*.a.test']", "+++---"),
        ("allow = ['shop.a.test']; ask = ['*']", "++??--"),
        ("allow = ['shop.a.test']; ask = ['shop.a.test']; deny = ['*']", "------"),
        ("allow = ['shop.a.test']; allow-read = ['*.a.test']", "++++--"),
        ("allow = ['shop.a.test']; allow-read = ['shop.a.test']", "++++--"),
        ("allow = ['*.a.test']; allow-read = ['shop.a.test']", "+++---"),
        ("ask = ['*.a.test']; allow-read = ['shop.a.test']", "++?---"),
        ("allow = ['b.test']", "+-??--"),
        ("allow = ['b.test']; strict-network = true", "--??--"),
        ("allow = ['b.test']; allow-eval = true", "--??--"),
        ("allow = ['b.test']; allow-eval = true; allow-load = ['*']", "+-??--"),
        ("allow = ['b.test']; allow-load = ['*']; deny = ['shop.a.test']", "------"),
    ] {
        let decisions = needs.map(|need| match policy(rules).decide(need, &endpoint("https://shop.a.test")).decision {
            Decision::Allow => '+',
            Decision::Ask => '?',
            Decision::Deny | Decision::None => '-',
        });
        assert_eq!(String::from_iter(decisions), expected, "{rules}");
    }
}

#[test]
fn a_denial_names_every_flag_that_is_lacking() {
    let remedy = |rules, need| policy(rules).decide(need, &endpoint("http://a.test:81")).remedy.unwrap();
    assert_eq!(remedy("", Need::Open), "--allow a.test:81");
    assert_eq!(remedy("allow = ['a.test']", Need::Eval), "--allow-eval");
    assert_eq!(remedy("allow-read = ['a.test']", Need::Cookies), "--allow-cookies --allow a.test:81");
    assert_eq!(remedy("strict-network = true", Need::Load), "--allow-load a.test:81");
}

#[test]
fn only_literals_and_allow_private_reach_private_addresses() {
    for (rules, url, private) in [
        ("allow = ['a.test']", "http://a.test", false),
        ("allow = ['a.test']; allow-private = ['a.test']", "http://a.test", true),
        ("allow = ['a.test']", "http://10.0.0.1", false),
        ("allow = ['*']; allow-load = ['*']", "http://localhost", false),
        ("allow-load = ['10.0.0.1']", "http://10.0.0.1", true),
        ("allow-read = ['localhost:3000']", "http://localhost:3000", true),
        ("allow-read = ['localhost:3000']", "http://localhost:3001", false),
        ("allow-all = true", "http://a.test", true),
    ] {
        assert_eq!(policy(rules).private_rule(&endpoint(url)).is_some(), private, "{rules} on {url}");
    }
}

#[test]
fn a_blank_tab_gives_eval_no_way_round_a_read_only_rule() {
    assert!(policy("allow-eval = true").decide_blank(Need::Eval).allows());
    assert!(!policy("allow = ['a.test']").decide_blank(Need::Eval).allows());
    assert!(!policy("allow-eval = true; allow-read = ['a.test']").decide_blank(Need::Eval).allows());
}
