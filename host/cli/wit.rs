//! `tabwarden wit`.

#[derive(clap::Args)]
pub struct Wit {}

impl Wit {
    pub async fn execute(self) -> anyhow::Result<()> {
        anyhow::bail!("not built yet")
    }
}
