//! Logging in to NATS, and TLS.

use std::process::Command;

use super::nats::Nats;
use super::shop::{Shop, done};
use crate::support::repo;

fn make(shop: &Shop, program: &str, args: &str) {
    let made = Command::new(program).args(args.split_whitespace()).current_dir(shop.path("")).output().unwrap();
    assert!(made.status.success(), "{program} {args}: {}", String::from_utf8_lossy(&made.stderr));
}

/// Writes `NAME.pem` and `NAME.key`, for 127.0.0.1.
fn make_certificate(shop: &Shop, name: &str, more: &str) {
    let key = format!("-newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -keyout {name}.key");
    make(shop, "openssl", &format!("req -x509 {key} -out {name}.pem -subj /CN={name} {more}"));
}

#[test]
fn a_batch_runs_over_mutual_tls_with_a_creds_file() {
    let shop = Shop::new(&["ok"]);
    let leaf = "-CA ca.pem -CAkey ca.key -addext basicConstraints=CA:FALSE -addext subjectAltName=IP:127.0.0.1";
    for (name, more) in [("ca", ""), ("stranger", ""), ("server", leaf), ("client", leaf)] {
        make_certificate(&shop, name, more);
    }
    shop.write("credentials.mjs", std::fs::read(repo("tests/batches/credentials.mjs")).unwrap());
    make(&shop, "node", "credentials.mjs");
    let [certificate, key, ca] = ["server.pem", "server.key", "ca.pem"].map(|name| shop.path(name));
    let tls = format!("tls {{ cert_file: {certificate:?}, key_file: {key:?}, ca_file: {ca:?}, verify: true }}");
    let nats = Nats::start(&format!("{tls}\n{}", shop.read("operator.conf")));

    let all = "--nats-ca ca.pem --nats-cert client.pem --nats-key client.key --nats-creds user.creds";
    for wrong in [
        all.replace("ca.pem", "stranger.pem"),
        all.replace("client.", "stranger."),
        all.replace("--nats-creds user.creds", ""),
    ] {
        nats.submit(&shop, &wrong).finish().assert_status(2).assert_stderr("cannot connect to NATS");
    }
    let _worker = nats.worker(&shop, &format!("{all} --dir ."));
    assert_eq!(nats.submit(&shop, all).finish().value(), done(1));
    shop.write("flow.mjs", "import { readFileSync } from 'node:fs'; export default () => readFileSync('user.creds');");
    assert!(nats.submit(&shop, all).finish().stdout.contains(r#""code":"denied""#));
}

#[test]
fn a_password_a_token_or_an_nkey_logs_in_and_is_never_shown() {
    let shop = Shop::new(&["ok"]);
    make(&shop, "node", repo("tests/batches/credentials.mjs").to_str().unwrap());
    let nkey = format!("users: [{{ nkey: {} }}]", shop.read("user.pub"));
    for (rule, login, flags) in [
        ("user: ann, password: 'secret@1'", "ann:secret%401@", ""),
        ("token: secret", "secret@", ""),
        (&nkey, "", "--nats-creds user.nk"),
    ] {
        let nats = Nats::start(&format!("authorization {{ {rule} }}"));
        let submit = |login: &str, flags: &str| {
            let command = shop.command(&format!("submit flow.mjs --each rows.csv --detach {flags}"));
            command.env("NATS_URL", format!("nats://{login}{}", nats.address)).finish()
        };
        let (taken, refused) = (submit(login, flags), submit("ann:wrong-secret@", ""));
        taken.assert_status(0);
        refused.assert_status(2).assert_stderr("authorization violation");
        assert!(!taken.stderr.contains("secret") && !refused.stderr.contains("secret"));
    }
}
