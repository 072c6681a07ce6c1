//! `tabwarden worker`.

#[derive(clap::Args)]
pub struct Worker {}

impl Worker {
    pub async fn execute(self) -> anyhow::Result<()> {
        anyhow::bail!("not built yet")
    }
}
