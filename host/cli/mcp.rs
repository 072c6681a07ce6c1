//! `tabwarden mcp`.

#[derive(clap::Args)]
pub struct Mcp {}

impl Mcp {
    pub async fn execute(self) -> anyhow::Result<()> {
        anyhow::bail!("not built yet")
    }
}
