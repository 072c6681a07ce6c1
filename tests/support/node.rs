//! Servers written in JavaScript.

use std::ffi::OsStr;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};

/// A Node script that listens on 127.0.0.1 and prints its port as its first line. Dropping this ends it.
pub struct NodeServer {
    child: Child,
    /// The port that the script printed.
    pub port: u16,
}

impl NodeServer {
    /// Starts `node SCRIPT ARGS...` and waits for the port.
    pub fn start(script: impl AsRef<Path>, args: &[&OsStr]) -> Self {
        let script = script.as_ref();
        let mut child = Command::new("node")
            .arg(script)
            .args(args)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .expect("node should be installed");
        let mut line = String::new();
        BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
        let mut server = Self { child, port: 0 };
        server.port =
            line.trim().parse().unwrap_or_else(|_| panic!("{} printed {line:?}, not a port", script.display()));
        server
    }
}

impl Drop for NodeServer {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
