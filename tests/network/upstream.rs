//! `--proxy`, `HTTPS_PROXY` and `NO_PROXY`.

use std::fs;

use super::company_proxy::{CompanyProxy, PASSWORD};
use crate::support::{Run, Site};

fn read_heading(site: &Site) -> Run {
    Run::body("await page.goto(input); return page.innerText('h1');")
        .args(["--allow", "shop.invalid"])
        .input(format!("http://shop.invalid:{}/", site.port()))
}

fn shop() -> Site {
    Site::pages(&[("/", "<h1>Shop</h1>")])
}

#[test]
fn the_variable_names_the_proxy_and_its_login_stays_out_of_the_site_and_the_trace() {
    let (site, proxy) = (shop(), CompanyProxy::leading_to("127.0.0.1"));
    let run = read_heading(&site).env("HTTPS_PROXY", proxy.url()).args(["--trace", "trace.jsonl"]).finish();
    assert_eq!(run.value(), "Shop");
    assert!(site.requests().iter().all(|request| !request.headers.contains_key("proxy-authorization")));
    assert!(!fs::read_to_string(run.folder().join("trace.jsonl")).unwrap().contains(PASSWORD));
}

#[test]
fn plain_http_works_behind_a_proxy_that_refuses_tunnels() {
    let (site, proxy) = (shop(), CompanyProxy::without_tunnels("127.0.0.1"));
    assert_eq!(read_heading(&site).args(["--proxy", &proxy.url()]).finish().value(), "Shop");
    assert!(proxy.heard().contains(&format!("GET http://shop.invalid:{}/", site.port())));
}

#[test]
fn a_host_in_no_proxy_skips_the_proxy() {
    let (site, proxy) = (shop(), CompanyProxy::leading_to("127.0.0.1"));
    let run = read_heading(&site).args(["--proxy", &proxy.url()]).env("no_proxy", "other.invalid, .shop.invalid");
    run.finish().assert_status(1).assert_stderr("no such name");
    assert!(proxy.heard().is_empty());
}

#[test]
fn a_wrong_login_or_url_is_named_without_the_password() {
    let (site, proxy) = (shop(), CompanyProxy::leading_to("127.0.0.1"));
    for (url, status, cause) in [
        (format!("http://bob:{PASSWORD}@{}", proxy.address), 1, "refused the login"),
        (format!("socks5://ann:{PASSWORD}@{}", proxy.address), 2, "--proxy must be an http:// proxy"),
    ] {
        let run = read_heading(&site).args(["--proxy", &url]).finish();
        assert!(!run.assert_status(status).assert_stderr(cause).stderr.contains(PASSWORD), "{run}");
    }
    site.assert_untouched();
}
