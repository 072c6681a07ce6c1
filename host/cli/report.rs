//! `tabwarden report`.

#[derive(clap::Args)]
pub struct Report {}

impl Report {
    pub async fn execute(self) -> anyhow::Result<()> {
        anyhow::bail!("not built yet")
    }
}
