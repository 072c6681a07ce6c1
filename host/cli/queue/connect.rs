//! Reaching a NATS server, and logging in.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use async_nats::{ConnectOptions, Event, ServerAddr};
use clap::Args;
use percent_encoding::percent_decode_str;

use super::Queue;
use crate::cli::batch::print;
use crate::cli::flags::read_text;

/// Short, since a worker that is slow to come back is taken for dead.
const RECONNECT_DELAY: Duration = Duration::from_millis(250);

#[derive(Args)]
#[command(next_help_heading = "NATS")]
pub struct NatsFlags {
    /// The server, as nats://HOST:PORT or tls://…, perhaps with USER:PASSWORD@ or TOKEN@; commas for a cluster
    #[arg(long, value_name = "URL", env = "NATS_URL", hide_env_values = true)]
    nats: String,
    /// A .creds file, or a file with an NKey seed
    #[arg(long, value_name = "FILE", env = "NATS_CREDS")]
    nats_creds: Option<PathBuf>,
    /// Require TLS, and trust these PEM certificates in place of the system's
    #[arg(long, value_name = "FILE", env = "NATS_CA")]
    nats_ca: Option<PathBuf>,
    /// Require TLS, and show this PEM certificate
    #[arg(long, value_name = "FILE", env = "NATS_CERT", requires = "nats_key")]
    nats_cert: Option<PathBuf>,
    /// The key of --nats-cert
    #[arg(long, value_name = "FILE", env = "NATS_KEY", requires = "nats_cert")]
    nats_key: Option<PathBuf>,
    /// Names the streams and subjects; workers with different grants need different queues
    #[arg(long, value_name = "NAME", default_value = "tabwarden", value_parser = name)]
    queue: String,
    /// Copies of the queue to keep in a cluster, if it is made now [default: 1]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=5))]
    replicas: Option<u8>,
}

fn name(text: &str) -> Result<String> {
    let is_plain = text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
    ensure!(is_plain && (1..=64).contains(&text.len()), "it must be up to 64 letters, digits, - and _");
    Ok(text.to_owned())
}

impl NatsFlags {
    pub async fn connect(&self) -> Result<Queue> {
        let servers = self.servers()?;
        // The URL may hold a password.
        let shown: Vec<_> = servers.iter().map(|server| format!("{}:{}", server.host(), server.port())).collect();
        let shown = shown.join(",");
        let connecting = self.options(&servers)?.connect(servers).await;
        let client = connecting.map_err(flat).with_context(|| format!("cannot connect to NATS at {shown}"))?;
        let queue = Queue::open(client, &self.queue, self.replicas.map(usize::from)).await;
        queue.with_context(|| format!("cannot open the queue {} at {shown}", self.queue))
    }

    pub fn servers(&self) -> Result<Vec<ServerAddr>> {
        self.nats.split(',').map(|url| url.trim().parse().context("--nats is no URL of a NATS server")).collect()
    }

    /// The files that no script may reach.
    pub fn own_files(&self) -> impl Iterator<Item = PathBuf> {
        [&self.nats_creds, &self.nats_key].into_iter().flatten().cloned()
    }

    fn options(&self, servers: &[ServerAddr]) -> Result<ConnectOptions> {
        let wants_tls =
            self.nats_ca.is_some() || self.nats_cert.is_some() || servers.iter().any(ServerAddr::tls_required);
        let mut options = ConnectOptions::new()
            .name("tabwarden")
            .require_tls(wants_tls)
            .ping_interval(Duration::from_secs(5))
            .reconnect_delay_callback(|attempts| if attempts > 1 { RECONNECT_DELAY } else { Duration::ZERO })
            .event_callback(async |event| match event {
                Event::Disconnected => print("NATS is out of reach; trying again"),
                Event::ServerError(error) => print(&format!("NATS: {error}")),
                _ => {}
            });
        // The client itself takes no login from a URL.
        let decoded = |text| percent_decode_str(text).decode_utf8_lossy().into_owned();
        options = match servers.iter().find_map(|server| Some((server.username()?, server.password()))) {
            Some((user, Some(password))) => options.user_and_password(decoded(user), decoded(password)),
            Some((token, None)) => options.token(decoded(token)),
            None => options,
        };
        if let Some(path) = &self.nats_creds {
            // The client reads a .creds file only if it ends in a line feed.
            let text = format!("{}\n", read_text(path)?.trim());
            options = if text.starts_with("SU") {
                options.nkey(text.trim_end().to_owned())
            } else {
                options.credentials(&text).with_context(|| format!("bad --nats-creds {}", path.display()))?
            };
        }
        if let Some(path) = &self.nats_ca {
            options = options.add_root_certificates(path.clone());
        }
        if let Some((certificate, key)) = self.nats_cert.clone().zip(self.nats_key.clone()) {
            options = options.add_client_certificate(certificate, key);
        }
        Ok(options)
    }
}

/// The client's errors spell out their causes, which a chain would show twice.
pub(super) fn flat(error: impl std::fmt::Display) -> anyhow::Error {
    anyhow::anyhow!("{error}")
}
