//! `tabwarden submit`

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::Args;

use super::batch::{self, Entry, Results, RowFlags, print};
use super::flags::{GrantFlags, LimitFlags};
use super::queue::{Delivery, Id, Manifest, NO_LIMITS, NatsFlags, Queue, collect, refuse_questions};
use super::run::parse_input;
use crate::{Host, Script};

const EXAMPLES: &str = "\
Examples:
  tabwarden submit flow.ts --each rows.csv --nats nats://queue.example.com --results results.jsonl
  tabwarden submit flow.ts --each rows.csv --nats nats://queue.example.com --allow-read example.com --out files

Grants and limits only narrow those of the workers; with none, theirs apply. The workers carry on if you leave: come
back with the same command and --results file, or with --batch.";

/// Queue a script's rows for workers on NATS JetStream, and print their results
#[derive(Args)]
#[command(after_help = EXAMPLES, mut_arg("each", |each| each.required(true)))]
pub struct Submit {
    /// A .js, .mjs or .ts file that imports built-in modules only, or a .wasm component
    script: PathBuf,
    /// Fields to add to every row, as JSON or as @FILE
    #[arg(long, value_name = "JSON|@FILE")]
    input: Option<String>,
    /// Leave once the rows are queued
    #[arg(long)]
    detach: bool,
    /// Come back to this batch, and queue no new one
    #[arg(long, value_name = "ID")]
    batch: Option<Id>,
    /// Come back to a batch, and fail each row that has not begun to act
    #[arg(long)]
    cancel: bool,
    #[command(flatten)]
    rows: RowFlags,
    #[command(flatten)]
    nats: NatsFlags,
    #[command(flatten)]
    grants: GrantFlags,
    #[command(flatten)]
    limits: LimitFlags,
}

impl Submit {
    pub async fn execute(self) -> Result<()> {
        let policy = self.grants.to_policy()?;
        refuse_questions(&policy)?;
        ensure!(policy.dir.is_empty(), "--dir cannot be used, since no files go to workers; give it to them");
        let rows = self.rows.read(self.input.as_deref().map(parse_input).transpose()?.as_ref())?;
        // It starts no browser, and is here to find a faulty script before any worker does.
        let host = Host::builder().proxy("").build()?;
        let (script, limits) = (Script::open(&self.script)?, self.limits.to_limits());
        let script = Script::from_bytes(script.as_bytes().to_vec())?;
        host.prepare(&script, &limits).await.with_context(|| format!("cannot submit {}", self.script.display()))?;

        let own_files: Vec<_> =
            self.nats.own_files().chain(self.rows.own_files()).chain(self.grants.policy.clone()).collect();
        let out = policy.out.clone().map(|out| Delivery::new(&host, out, &own_files, limits.file_bytes)).transpose()?;
        let count = rows.count;
        let batch = batch::fingerprint(&script, &rows).await?;
        let results = Results::open(self.rows.results.as_deref(), &batch, false)?;
        let manifest = Manifest::new(batch, policy, self.limits.over(NO_LIMITS), self.rows.repeats)?;
        if results.finished() == count {
            return results.conclude();
        }

        let queue = self.nats.connect().await?;
        queue.check_size(&rows)?;
        let id = self.find_or_create(&queue, &results, &manifest, &script).await?;
        let way_back = if self.rows.results.is_some() { "the same command".into() } else { format!("--batch {id}") };
        print(&format!("batch {id}: if you leave, the workers carry on; come back with {way_back}"));
        if self.cancel {
            queue.cancel(id, (1..=count).filter(|&row| !results.has_result(row))).await?;
        } else {
            queue.enqueue(id, rows).await?;
        }
        if self.detach {
            return Ok(());
        }
        results.show_progress();
        collect(&queue, id, count, &results, out.as_ref()).await?;
        results.conclude()
    }

    /// A batch that was begun is never made anew, since only its records say which rows have acted.
    async fn find_or_create(
        &self,
        queue: &Queue,
        results: &Results,
        manifest: &Manifest,
        script: &Script,
    ) -> Result<Id> {
        let noted: Option<Id> = results.submitted.as_deref().map(str::parse).transpose()?;
        let is_unused = results.finished() == 0 && !results.has_acted_at_all();
        ensure!(noted.is_some() || is_unused, "--results was begun by `tabwarden run`, which alone can resume it");
        ensure!(noted.zip(self.batch).is_none_or(|(noted, named)| noted == named), "--results is of another --batch");
        let id = match noted.or(self.batch) {
            Some(id) => {
                let differs = "was submitted with another script, rows, grants, limits, --retries or --idempotent";
                ensure!(queue.manifest(id).await? == *manifest, "batch {id} {differs}");
                id
            }
            None => {
                ensure!(!self.cancel, "--cancel needs the --results file or the --batch of an earlier submit");
                queue.create(manifest, script).await?
            }
        };
        if noted.is_none() {
            results.write_journal(&Entry::Submitted(id.to_string()))?;
        }
        Ok(id)
    }
}
