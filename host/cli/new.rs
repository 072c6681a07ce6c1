//! `tabwarden new`.

#[derive(clap::Args)]
pub struct New {}

impl New {
    pub async fn execute(self) -> anyhow::Result<()> {
        anyhow::bail!("not built yet")
    }
}
