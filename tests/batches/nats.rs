//! A real `nats-server` on loopback.

use std::fs::{self, File};
use std::path::Path;
use std::process::{Child, Command};
use std::time::Duration;

use tempfile::TempDir;
use tokio::net::TcpSocket;

use super::shop::Shop;
use crate::support::{Run, Running, eventually};

pub struct Nats {
    process: Child,
    folder: TempDir,
    pub address: String,
}

impl Nats {
    /// Starts a server with JetStream, and whatever `config` adds.
    pub fn start(config: &str) -> Self {
        let folder = TempDir::new().unwrap();
        fs::write(folder.path().join("nats.conf"), format!("jetstream {{ store_dir: data }}\n{config}")).unwrap();
        let mut nats = Self { process: spawn(folder.path(), "-1"), folder, address: String::new() };
        nats.wait_until_ready();
        nats
    }

    /// Three servers, which have yet to choose a leader.
    pub fn cluster() -> [Self; 3] {
        let placeholders = [(); 3].map(|()| placeholder("127.0.0.1:0"));
        let addresses = placeholders.each_ref().map(|socket| socket.local_addr().unwrap());
        let routes = addresses.map(|address| format!("nats://{address}"));
        placeholders.map(|socket| {
            let address = socket.local_addr().unwrap();
            drop(socket);
            let name = format!("server_name: s{}", address.port());
            Self::start(&format!("{name}\ncluster {{ name: test, listen: \"{address}\", routes: {routes:?} }}"))
        })
    }

    pub fn log(&self) -> String {
        fs::read_to_string(self.folder.path().join("log")).unwrap()
    }

    pub fn kill(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }

    /// Kills the server, and after `outage` starts it again, with its data and on its port.
    pub fn restart_after(&mut self, outage: Duration) {
        self.kill();
        let placeholder = placeholder(&self.address);
        std::thread::sleep(outage);
        drop(placeholder);
        self.process = spawn(self.folder.path(), self.address.rsplit(':').next().unwrap());
        self.wait_until_ready();
    }

    fn wait_until_ready(&mut self) {
        let log = eventually("nats-server to start", || {
            let log = self.log();
            assert!(self.process.try_wait().unwrap().is_none(), "nats-server has exited:\n{log}");
            log.contains("Server is ready").then_some(log)
        });
        let (_, rest) = log.split_once("Listening for client connections on ").unwrap();
        self.address = rest.lines().next().unwrap().to_owned();
    }

    /// A worker that may use the shop, once it is waiting for rows.
    #[track_caller]
    pub fn worker(&self, shop: &Shop, flags: &str) -> Running {
        let line = format!("worker --nats {} --lease 3s {flags}", self.address);
        let mut worker = shop.command(&line).allow(&shop.site).spawn();
        worker.wait_for_stderr("waiting for rows");
        worker
    }

    pub fn submit(&self, shop: &Shop, flags: &str) -> Run {
        shop.command(&format!("submit flow.mjs --each rows.csv --nats {} {flags}", self.address))
    }
}

impl Drop for Nats {
    fn drop(&mut self) {
        self.kill();
    }
}

/// Holds a port, so that nothing else is given it meanwhile.
fn placeholder(address: &str) -> TcpSocket {
    let socket = TcpSocket::new_v4().unwrap();
    socket.set_reuseaddr(true).and_then(|()| socket.bind(address.parse().unwrap())).unwrap();
    socket
}

fn spawn(folder: &Path, port: &str) -> Child {
    let start = |program| {
        Command::new(program)
            .args(["--config", "nats.conf", "--addr", "127.0.0.1", "--port", port])
            .current_dir(folder)
            .stderr(File::create(folder.join("log")).unwrap())
            .spawn()
    };
    // Debian puts it where only root's PATH leads.
    start("nats-server").or_else(|_| start("/usr/sbin/nats-server")).expect("nats-server should be installed")
}
