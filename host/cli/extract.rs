//! `tabwarden extract`

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use clap::Args;
use serde_json::{Value, json};
use url::Url;

use super::flags::{BrowserFlags, GrantFlags, read_text, web_url};
use super::terminal::Prompt;
use crate::command::{Code, Extracted, NavigateOptions, Target};
use crate::policy::printable;
use crate::{Command, Error, Reply, Session, Site};

const EXAMPLES: &str = "\
Examples:
  tabwarden extract https://example.com
  tabwarden extract https://example.com/teas --schema teas.json --prompt 'Green teas only' --model NAME | jq .value

The URL's site may be read with no grant, and --schema grants the model.";

/// Print a page as Markdown, or as JSON that a model took from it
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Extract {
    /// The page; https:// unless it says otherwise
    #[arg(value_parser = web_url)]
    url: Url,
    /// A JSON Schema for the model to fill in; prints {value, url, text}
    #[arg(long, value_name = "FILE")]
    schema: Option<PathBuf>,
    /// Tell the model what is wanted
    #[arg(long, value_name = "TEXT", requires = "schema")]
    prompt: Option<String>,
    /// Wait for one element, and read it alone
    #[arg(long, value_name = "SELECTOR")]
    selector: Option<String>,
    /// Start with the granted sites' cookies and storage from a storageState file
    #[arg(long, value_name = "FILE")]
    state: Option<PathBuf>,
    #[command(flatten)]
    grants: GrantFlags,
    #[command(flatten)]
    browser: BrowserFlags,
}

impl Extract {
    pub async fn execute(self) -> Result<()> {
        let schema = self.schema.as_deref().map(read_schema).transpose()?;
        let mut policy = self.grants.to_policy()?;
        policy.allow_read.extend(Site::of(&self.url));
        policy.allow_model |= schema.is_some();

        let host = self.browser.host()?;
        let mut builder = host.session(policy);
        if let Some(prompt) = Prompt::if_attended() {
            builder = builder.approver(prompt);
        }
        if let Some(path) = &self.state {
            builder = builder.state(path);
        }
        let page = self.read(&builder.build()?, schema).await?;
        let output = if self.schema.is_some() { json!(page).to_string() } else { printable(page.text.trim_end()) };
        writeln!(io::stdout(), "{output}").context("cannot print the result")
    }

    async fn read(&self, session: &Session, schema: Option<Value>) -> Result<Extracted> {
        let Reply::Tabs(tabs) = session.execute(Command::Tabs).await? else { bail!("the tabs cannot be listed") };
        let tab = tabs.first().context("the browser opened no tab")?.id;
        let (url, options) = (self.url.to_string(), NavigateOptions::default());
        // An error page has text too, from which a model would make something up.
        if let Reply::Navigated(end) =
            session.execute(Command::Navigate { target: Target::page(tab), url, options }).await?
            && let Some(response) = end.response.filter(|response| response.status >= 400)
        {
            bail!(Error::new(Code::Network, format!("{} answered with status {}", end.url, response.status)));
        }
        let target = Target::new(tab, self.selector.clone().unwrap_or_default());
        match session.execute(Command::Extract { target, schema, prompt: self.prompt.clone() }).await? {
            Reply::Extracted(page) => Ok(page),
            _ => bail!("the page cannot be read"),
        }
    }
}

fn read_schema(path: &Path) -> Result<Value> {
    serde_json::from_str(&read_text(path)?).with_context(|| format!("--schema {} is not JSON", path.display()))
}
