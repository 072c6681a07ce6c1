//! HTTPS, HTTP/2 and WebSockets pass through the proxy untouched, and certificates are checked.

use std::path::Path;
use std::process::Command;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::json;
use sha2::{Digest, Sha256};
use tempfile::TempDir;

use super::company_proxy::CompanyProxy;
use super::wrapper;
use crate::support::{NodeServer, Run, browsers, repo};

/// A server for `localhost` and `shop.invalid`, whose certificate signs itself.
struct SecureSite {
    server: NodeServer,
    folder: TempDir,
}

impl SecureSite {
    fn new() -> Self {
        let folder = TempDir::new().unwrap();
        openssl(
            folder.path(),
            "req -x509 -newkey rsa:2048 -nodes -days 2 -keyout key.pem -out cert.pem -subj /CN=test
             -addext subjectAltName=DNS:localhost,DNS:shop.invalid -addext basicConstraints=critical,CA:FALSE",
        );
        let [key, cert] = ["key.pem", "cert.pem"].map(|name| folder.path().join(name));
        let server = NodeServer::start(repo("tests/network/secure-server.mjs"), &[key.as_ref(), cert.as_ref()]);
        Self { server, folder }
    }

    fn url(&self, host: &str) -> String {
        format!("https://{host}:{}/", self.server.port)
    }

    /// Makes the browser and the host trust this site's key, and no other that they did not trust before.
    fn trusted_by(&self, run: Run, browser: &Path) -> Run {
        let key = openssl(self.folder.path(), "pkey -in key.pem -pubout -outform der");
        let flag = format!("--ignore-certificate-errors-spki-list={}", BASE64_STANDARD.encode(Sha256::digest(key)));
        let browser = wrapper::with_flag(browser, &flag, run.folder());
        run.browser(browser).env("SSL_CERT_FILE", self.folder.path().join("cert.pem"))
    }
}

fn openssl(folder: &Path, arguments: &str) -> Vec<u8> {
    let output = Command::new("openssl").args(arguments.split_whitespace()).current_dir(folder).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}

#[test]
fn secure_traffic_works_directly_and_through_an_upstream_proxy() {
    let (site, proxy) = (SecureSite::new(), CompanyProxy::leading_to("127.0.0.1"));
    for browser in browsers() {
        let run = Run::body(
            "const seen = [];
             for (const url of input) {
               await page.goto(url);
               const body = await (await context.request.get(url)).text();
               seen.push([await page.innerText('h1'), await page.innerText('output'), body.slice(0, 12)]);
             }
             return seen;",
        );
        let run = site.trusted_by(run, &browser).input([site.url("localhost"), site.url("shop.invalid")]);
        let seen = run.args(["--allow", "localhost,shop.invalid", "--strict-network", "--proxy", &proxy.url()]);
        let expected = json!(["HTTP/2.0", "hello", "<h1>HTTP/2.0"]);
        assert_eq!(seen.finish().value(), json!([expected, expected]));
    }
    let tunnel = format!("CONNECT shop.invalid:{}", site.server.port);
    assert!(proxy.heard().iter().all(|request| *request == tunnel), "{:?}", proxy.heard());
}

#[test]
fn a_bad_certificate_is_refused_under_any_grant() {
    let site = SecureSite::new();
    for browser in browsers() {
        let run = Run::body(
            "const attempts = [() => page.goto(input), () => context.request.get(input)];
             const errors = [];
             for (const attempt of attempts) errors.push(await attempt().then(() => '', (error) => error.message));
             return errors;",
        );
        let run = run.browser(browser).args(["--allow-all", "--strict-network"]);
        let errors = run.input(site.url("localhost")).finish().value();
        assert!(errors[0].as_str().unwrap().contains("ERR_CERT_AUTHORITY_INVALID"), "{errors}");
        assert!(errors[1].as_str().unwrap().contains("certificate"), "{errors}");
    }
}
