//! Searches the letters of the unpacker's variables.

use super::mutation::choose_index;
use super::search::{Search, create_workers};
use crate::javascript::LETTERS;
use crate::model::{Model, ModelConfig, Stream, compute_total_cost};
use crate::unpacker::{TableSize, Unpacker};
use crate::{Input, zip};
use anyhow::Result;

/// The names affect little of the script beyond this many bytes.
const SCRIPT_PREFIX_LENGTH: usize = 3000;

/// Improves `config.variable_names`. `save` receives each improvement.
///
/// # Errors
/// `config` is invalid, or `save` fails.
pub fn tune_variable_names(
    input: &Input,
    mut config: ModelConfig,
    search: &mut Search,
    mut save: impl FnMut(&ModelConfig) -> Result<()>,
) -> Result<ModelConfig> {
    config.validate()?;
    let module = input.split_module();
    let script = &input.script[..input.script.floor_char_boundary(SCRIPT_PREFIX_LENGTH)];
    // Returns the size, and `config` with the letter that each variable got.
    let measure = |model: &mut Model, config: ModelConfig| {
        let unpacker = Unpacker::new(input, &module, &config, TableSize::default());
        let sections = vec![unpacker.create_text_section(script)];
        let probabilities = model.estimate(&Stream { sections, ..Stream::default() }, &config);
        let decoder_length = zip::deflate(&[unpacker.markup[1].as_bytes()], 1).len();
        let mut config = config;
        config.variable_names = unpacker.variable_names;
        (decoder_length as f64 + compute_total_cost(&probabilities), config)
    };

    let mut models = create_workers(Model::default);
    let mut best_size;
    (best_size, config) = measure(&mut models[0], config);
    while let Some((size, candidate)) = search.find_success(&mut models, |model, random| {
        let mut candidate = config.clone();
        let mut letters: Vec<_> = candidate.variable_names.values_mut().collect();
        let index = choose_index(letters.len(), random);
        let letter_count = 1 + choose_index(LETTERS.len(), random);
        let letter = char::from(LETTERS.as_bytes()[choose_index(letter_count, random)]);
        let old_letter = *letters[index];
        let swaps_all = random.bool();
        for (other_index, other) in letters.iter_mut().enumerate() {
            if other_index == index || swaps_all && **other == old_letter {
                **other = letter;
            } else if **other == letter && (swaps_all || random.bool()) {
                **other = old_letter;
            }
        }
        Some(measure(model, candidate)).filter(|(size, _)| *size < best_size)
    }) {
        search.saved_bytes += (best_size - size) as f32;
        (best_size, config) = (size, candidate);
        save(&config)?;
    }
    Ok(config)
}
