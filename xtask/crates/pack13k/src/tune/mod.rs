//! Fits a [`ModelConfig`] to an input.

mod contexts;
mod mutation;
mod names;
mod search;

pub use contexts::tune_model;
pub use names::tune_variable_names;
pub use search::{Budget, Search, create_workers, run_workers};

use crate::{Input, ModelConfig};
use anyhow::Result;

/// The share of a budget, in percent, that goes to the names of the unpacker's variables.
const NAME_SEARCH_PERCENT: u32 = 10;

/// Searches the model's settings, and then the unpacker's names. `save` receives each improvement.
///
/// # Errors
/// `config` is invalid, or `save` fails.
pub fn tune_config(
    input: &Input,
    config: ModelConfig,
    budget: Budget,
    seed: u64,
    mut save: impl FnMut(&ModelConfig) -> Result<()>,
) -> Result<ModelConfig> {
    let mut search = Search::start("model", budget.get_share(100 - NAME_SEARCH_PERCENT), seed);
    let config = tune_model(std::slice::from_ref(input), config, &mut search, &mut save)?;
    search.finish();
    let mut search = Search::start("unpacker", budget.get_share(NAME_SEARCH_PERCENT), seed);
    let config = tune_variable_names(input, config, &mut search, save)?;
    search.finish();
    Ok(config)
}
