//! A shop that takes orders, and a folder from which batches are run against it.

use std::fs;
use std::path::PathBuf;

use axum::Router;
use axum::extract::{Path, State};
use axum::response::Html;
use axum::routing::{get, post};
use serde_json::{Value, json};
use tempfile::TempDir;
use tokio::sync::watch;

use crate::support::{Run, Site, eventually};

pub struct Shop {
    pub site: Site,
    folder: TempDir,
    /// Until it is true, rows of the modes `hold-before` and `hold-after` wait for their form or their receipt.
    released: watch::Sender<bool>,
}

type Row = Path<(String, String)>;

async fn form(State(mut released): State<watch::Receiver<bool>>, Path((id, mode)): Row) -> Html<String> {
    let _ = released.wait_for(|released| *released || mode != "hold-before").await;
    Html(format!(
        "<p id=visits></p><form method=post action=/order/{id}/{mode}><button>Order</button></form>
         <script>visits.textContent = localStorage.visits = Number(localStorage.visits ?? 0) + 1</script>"
    ))
}

async fn order(State(mut released): State<watch::Receiver<bool>>, Path((id, mode)): Row) -> Html<String> {
    let _ = released.wait_for(|released| *released || mode != "hold-after").await;
    Html(format!("<p id=receipt>receipt {id}</p>"))
}

impl Shop {
    /// Writes `flow.mjs`, and `rows.csv` with a row for each mode, whose id is its number.
    pub fn new(modes: &[&str]) -> Self {
        let (released, receiver) = watch::channel(false);
        let router = Router::new().route("/form/{id}/{mode}", get(form)).route("/order/{id}/{mode}", post(order));
        let shop = Self { site: Site::router(router.with_state(receiver)), folder: TempDir::new().unwrap(), released };
        let rows = (1..).zip(modes).map(|(id, mode)| format!("{},{id},{mode}\n", shop.site.url("")));
        shop.write("rows.csv", format!("site,id,mode\n{}", String::from_iter(rows)));
        shop.write("flow.mjs", include_str!("flow.mjs"));
        shop
    }

    /// `tabwarden LINE`, in the shop's folder.
    pub fn command(&self, line: &str) -> Run {
        Run::new(line.split_whitespace()).configure(|command| _ = command.current_dir(&self.folder))
    }

    /// Runs the flow on the rows, with the shop granted.
    pub fn run(&self, flags: &str) -> Run {
        self.command(&format!("run flow.mjs --each rows.csv {flags}")).allow(&self.site)
    }

    pub fn release(&self) {
        self.released.send_replace(true);
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_default()
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    /// The id in each request for a `form` or an `order`, sorted.
    pub fn seen(&self, what: &str) -> Vec<u64> {
        let id = |path: &String| path.strip_prefix(&format!("/{what}/"))?.split('/').next()?.parse().ok();
        let mut ids: Vec<_> = self.site.paths().iter().filter_map(id).collect();
        ids.sort();
        ids
    }

    #[track_caller]
    pub fn wait_for(&self, what: &str, id: u64) {
        eventually(&format!("the {what} of row {id}"), || self.seen(what).contains(&id).then_some(()));
    }

    #[track_caller]
    pub fn wait_for_results(&self, count: usize) {
        eventually("results", || (self.read("results.jsonl").matches('\n').count() >= count).then_some(()));
    }
}

/// The lines of `output` by row, after checking that each row from 1 on has exactly one.
#[track_caller]
pub fn by_row(output: &str) -> Vec<Value> {
    let mut lines: Vec<Value> = output.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    lines.sort_by_key(|line| line["row"].as_u64());
    assert!((1..).zip(&lines).all(|(row, line)| line["row"] == row), "{output}");
    lines
}

#[track_caller]
pub fn statuses(output: &str) -> String {
    by_row(output).iter().map(|line| line["status"].as_str().unwrap()).collect::<Vec<_>>().join(" ")
}

/// The line of a row that ordered its item, in a context that no other row had used.
pub fn done(row: u64) -> Value {
    json!({ "row": row, "status": "done", "value": format!("receipt {row}, visit 1") })
}
