//! Bare clients, which show exactly what is on the wire.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::{HANG, Run, Running, cache_dir, eventually, headless_shell};

pub const TOKEN: &str = "a-token-for-tests";

/// `tabwarden mcp`, in a working folder of its own.
pub struct Mcp {
    child: Child,
    messages: mpsc::Receiver<Value>,
    last_id: u64,
    pub folder: TempDir,
}

impl Mcp {
    /// Starts the server, and shakes hands as a client that cannot ask its user.
    pub fn start(args: &[&str]) -> Self {
        Self::spawn(args).shake_hands(json!({}))
    }

    pub fn spawn(args: &[&str]) -> Self {
        let folder = TempDir::new().unwrap();
        let mut child = Command::new(env!("CARGO_BIN_EXE_tabwarden"))
            .args(["mcp", "--proxy", ""])
            .args(args)
            .current_dir(&folder)
            .env("TABWARDEN_CACHE", cache_dir())
            .env("TABWARDEN_BROWSER", headless_shell())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let (lines, (sender, messages)) = (BufReader::new(child.stdout.take().unwrap()).lines(), mpsc::channel());
        std::thread::spawn(move || {
            lines.map_while(Result::ok).try_for_each(|line| sender.send(serde_json::from_str(&line).unwrap()))
        });
        Self { child, messages, last_id: 0, folder }
    }

    pub fn shake_hands(mut self, capabilities: Value) -> Self {
        let client = json!({ "name": "tests", "version": "0" });
        self.request(
            "initialize",
            json!({ "protocolVersion": "2025-11-25", "capabilities": capabilities, "clientInfo": client }),
        );
        self.send(json!({ "method": "notifications/initialized" }));
        self
    }

    pub fn send(&mut self, mut message: Value) {
        message["jsonrpc"] = "2.0".into();
        writeln!(self.child.stdin.as_mut().unwrap(), "{message}").unwrap();
    }

    #[track_caller]
    pub fn receive(&self) -> Value {
        self.messages.recv_timeout(HANG).expect("the server should have said something")
    }

    /// Sends a request, and gives its id.
    pub fn begin(&mut self, method: &str, params: Value) -> u64 {
        self.last_id += 1;
        self.send(json!({ "id": self.last_id, "method": method, "params": params }));
        self.last_id
    }

    pub fn begin_call(&mut self, tool: &str, arguments: Value) -> u64 {
        self.begin("tools/call", call(tool, arguments))
    }

    /// Sends a request, and gives its whole response.
    #[track_caller]
    pub fn request(&mut self, method: &str, params: Value) -> Value {
        let id = self.begin(method, params);
        let response = self.receive();
        assert!(response["id"] == id && response["method"].is_null(), "expected response {id}, and got {response}");
        response
    }

    /// The envelope of a call that must succeed.
    #[track_caller]
    pub fn ok(&mut self, tool: &str, arguments: Value) -> Value {
        let envelope = envelope(&self.request("tools/call", call(tool, arguments)));
        assert_eq!(envelope["success"], true, "{tool}: {envelope}");
        envelope
    }

    /// The envelope of a call that must fail with `code`.
    #[track_caller]
    pub fn fails(&mut self, tool: &str, arguments: Value, code: &str) -> Value {
        let envelope = envelope(&self.request("tools/call", call(tool, arguments)));
        assert_eq!(envelope["code"], code, "{tool}: {envelope}");
        envelope
    }

    /// Ends the server's input, and waits for it to exit.
    pub fn hang_up(&mut self) -> ExitStatus {
        self.child.stdin = None;
        eventually("the server to exit", || self.child.try_wait().unwrap())
    }
}

impl Drop for Mcp {
    fn drop(&mut self) {
        self.hang_up();
    }
}

pub fn call(tool: &str, arguments: Value) -> Value {
    json!({ "name": format!("browser_{tool}"), "arguments": arguments })
}

/// The envelope in a response to a tool call.
#[track_caller]
pub fn envelope(response: &Value) -> Value {
    let result = &response["result"];
    let text = result["content"][0]["text"].as_str().unwrap_or_else(|| panic!("no text in {response}"));
    let envelope: Value = serde_json::from_str(text).unwrap();
    assert_eq!(result["isError"] == true, envelope["success"] == false, "{response}");
    assert!(envelope["summary"].is_string() && result["structuredContent"].is_null(), "{response}");
    envelope
}

/// `tabwarden serve`, on a free port.
pub struct Http {
    pub address: String,
    pub process: Option<Running>,
}

impl Http {
    pub fn start(args: &[&str]) -> Self {
        Self::of(Self::command().args(args).env("TABWARDEN_TOKEN", TOKEN))
    }

    pub fn command() -> Run {
        Run::new(["serve", "--listen", "127.0.0.1:0"])
    }

    pub fn of(command: Run) -> Self {
        let mut process = command.spawn();
        let stderr = process.wait_for_stderr("listening on http://");
        Self { address: stderr.rsplit("http://").next().unwrap().trim().into(), process: Some(process) }
    }

    pub fn url(&self, path: &str) -> String {
        format!("http://{}{path}", self.address)
    }

    /// Sends a request and leaves it open. HTTP/1.0, so that no body comes in chunks.
    pub fn open(&self, line: &str, headers: &[&str], body: &str) -> TcpStream {
        let mut head = format!("{line} HTTP/1.0\r\nContent-Length: {}\r\n", body.len());
        if !headers.iter().any(|header| header.starts_with("Host:")) {
            head += &format!("Host: {}\r\n", self.address);
        }
        head.extend(headers.iter().map(|header| format!("{header}\r\n")));
        let mut stream = TcpStream::connect(&self.address).unwrap();
        stream.set_read_timeout(Some(HANG)).unwrap();
        stream.write_all(format!("{head}\r\n{body}").as_bytes()).unwrap();
        stream
    }

    /// The status and JSON of the response to a request such as `GET /health`.
    pub fn exchange(&self, line: &str, headers: &[&str], body: &str) -> (u16, Value) {
        response(self.open(line, headers, body))
    }

    pub fn post(&self, path: &str, body: &Value) -> (u16, Value) {
        self.exchange(&format!("POST /{TOKEN}{path}"), &[], &body.to_string())
    }

    /// The `data` of a command that must succeed.
    #[track_caller]
    pub fn ok(&self, id: &Value, method: &str, params: Value) -> Value {
        let (status, mut answer) =
            self.post("/playwright/command", &json!({ "id": id, "method": method, "params": params }));
        assert!(status == 200 && answer["ok"] == true && answer["code"] == 1, "{method}: {status} {answer}");
        answer["data"].take()
    }

    /// The answer to a command that must fail with `code`.
    #[track_caller]
    pub fn fails(&self, id: &Value, method: &str, params: Value, code: &str) -> Value {
        let (status, answer) =
            self.post("/playwright/command", &json!({ "id": id, "method": method, "params": params }));
        assert!(status == 200 && answer["ok"] == false && answer["code"] == 0, "{method}: {status} {answer}");
        assert_eq!(answer["data"]["errorCode"], code, "{method}: {answer}");
        answer
    }

    pub fn new_task(&self) -> Value {
        self.ok(&Value::Null, "start", json!({}))["id"].take()
    }

    pub fn tasks_in_use(&self) -> Value {
        self.exchange(&format!("GET /{TOKEN}/health"), &[], "").1["data"]["tasks"].take()
    }
}

/// The status of a response, and its JSON or that of its last server-sent event.
pub fn response(mut stream: TcpStream) -> (u16, Value) {
    let mut whole = String::new();
    stream.read_to_string(&mut whole).unwrap();
    let (head, body) = whole.split_once("\r\n\r\n").unwrap_or_else(|| panic!("no response: {whole:?}"));
    let json = body.lines().rev().find_map(|line| line.strip_prefix("data: ")).unwrap_or(body);
    (head.split(' ').nth(1).unwrap().parse().unwrap(), serde_json::from_str(json).unwrap_or_else(|_| body.into()))
}

impl Drop for Http {
    /// A server that is killed leaves its browser's profile behind.
    fn drop(&mut self) {
        if let Some(process) = self.process.take().filter(|_| !std::thread::panicking()) {
            process.signal(rustix::process::Signal::TERM);
            process.finish().assert_status(0);
        }
    }
}
