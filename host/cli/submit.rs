//! `tabwarden submit`.

#[derive(clap::Args)]
pub struct Submit {}

impl Submit {
    pub async fn execute(self) -> anyhow::Result<()> {
        anyhow::bail!("not built yet")
    }
}
