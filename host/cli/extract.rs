//! `tabwarden extract`.

#[derive(clap::Args)]
pub struct Extract {}

impl Extract {
    pub async fn execute(self) -> anyhow::Result<()> {
        anyhow::bail!("not built yet")
    }
}
