//! `tabwarden doctor`.

#[derive(clap::Args)]
pub struct Doctor {}

impl Doctor {
    pub async fn execute(self) -> anyhow::Result<()> {
        anyhow::bail!("not built yet")
    }
}
