//! `tabwarden serve`.

#[derive(clap::Args)]
pub struct Serve {}

impl Serve {
    pub async fn execute(self) -> anyhow::Result<()> {
        anyhow::bail!("not built yet")
    }
}
