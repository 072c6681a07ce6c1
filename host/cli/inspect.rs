//! `tabwarden inspect`.

#[derive(clap::Args)]
pub struct Inspect {}

impl Inspect {
    pub async fn execute(self) -> anyhow::Result<()> {
        anyhow::bail!("not built yet")
    }
}
