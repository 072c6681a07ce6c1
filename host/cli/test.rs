//! `tabwarden test`.

#[derive(clap::Args)]
pub struct Test {}

impl Test {
    pub async fn execute(self) -> anyhow::Result<()> {
        anyhow::bail!("not built yet")
    }
}
