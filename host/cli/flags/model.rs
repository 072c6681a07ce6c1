//! Which model extracts, and how much it may be used.

use std::num::NonZeroUsize;

use clap::Args;

use super::bytes;
use crate::Model;

#[derive(Args)]
#[command(next_help_heading = "Model (at $OPENAI_BASE_URL, with $OPENAI_API_KEY)")]
pub struct ModelFlags {
    /// The model that extracts [default: $BROWSER_EXTRACT_MODEL]
    #[arg(long, value_name = "NAME")]
    model: Option<String>,
    /// Requests to the model in one run [default: 100]
    #[arg(long, value_name = "N")]
    max_model_calls: Option<NonZeroUsize>,
    /// A longer page is read in parts of this size [default: 64KiB]
    #[arg(long, value_name = "SIZE", value_parser = bytes)]
    model_part: Option<usize>,
}

impl ModelFlags {
    pub fn to_model(&self) -> Model {
        let usual = Model::from_env();
        Model {
            name: self.model.clone().or(usual.name),
            max_calls: self.max_model_calls.map_or(usual.max_calls, NonZeroUsize::get),
            part_bytes: self.model_part.unwrap_or(usual.part_bytes),
            ..usual
        }
    }
}
