//! Builds the self-unpacking page: the range coder's digits, and the decoder.

use crate::input::{Input, SplitModule};
use crate::model::{Model, ModelConfig, Stream};
use crate::range_coder::{DIGIT_BASE, Encoder, Verifier};
use crate::unpacker::{TableSize, Unpacker};
use crate::zip;
use anyhow::{Context, Result, ensure};

/// Digits are the 64 characters before the backslash, none of which needs an escape.
const FIRST_DIGIT: u8 = b'\\' - DIGIT_BASE as u8;

/// A packed page, and what it cost.
pub struct Package {
    pub html: String,
    /// A zip that holds `html` as `index.html`.
    pub zip: Vec<u8>,
    pub costs: Costs,
}

/// How the size of a zip divides among the bytes of the input.
pub struct Costs {
    pub zip_length: usize,
    /// Cost of each byte of the module, in packed bytes.
    pub module: Vec<f32>,
    /// Cost of each byte of the script, in packed bytes.
    pub script: Vec<f32>,
    /// Unpacked length of the decoder and the loader.
    pub unpacker_length: usize,
}

/// Packs `input`, and verifies that the digits decode to it.
///
/// # Errors
/// `input` is longer than [`crate::MAX_INPUT_LENGTH`], or `config` is invalid.
pub fn pack(input: &Input, config: &ModelConfig) -> Result<Package> {
    input.check_length()?;
    config.validate()?;
    let (module, mut model) = (input.split_module(), Model::default());
    // The decoder primes the model and contains the size of its table, so that is measured first.
    model.estimate(&create_stream(input, &module, config, TableSize::default()).1, config);
    let table = TableSize::fit(&Vec::from_iter(model.count_nodes()), config.selector_count)
        .context("the input is too close to random to pack")?;
    let (unpacker, stream) = create_stream(input, &module, config, table);

    let mut encoder = Encoder::default();
    let costs = model.encode(&stream, config, &mut encoder);
    let digits = encode_digits(&encoder.finish());
    let mut verifier = Verifier::new(digits.as_bytes());
    model.encode(&stream, config, &mut verifier);
    ensure!(
        !verifier.has_mismatch && module.restore_module() == input.module,
        "the packed data does not decode to the input"
    );

    let [opening, closing] = &unpacker.markup;
    // The digits deflate best in a block of their own.
    let pieces = [opening.as_str(), &digits, closing];
    let files = input.document.as_ref().map_or(&[][..], |document| &document.files);
    let zip = zip::create_archive_with_files(&pieces.map(str::as_bytes), files);
    let (script_costs, module_costs) = costs[unpacker.loader.len()..].split_at(input.script.len());
    let costs = Costs {
        zip_length: zip.len(),
        module: module.get_module_costs(module_costs),
        script: script_costs.into(),
        unpacker_length: opening.len() + closing.len() + unpacker.loader.len(),
    };
    Ok(Package { html: pieces.concat(), zip, costs })
}

pub(crate) fn create_stream(
    input: &Input,
    module: &SplitModule,
    config: &ModelConfig,
    table: TableSize,
) -> (Unpacker, Stream) {
    let unpacker = Unpacker::new(input, module, config, table);
    let sections = [&[unpacker.create_text_section(&input.script)], &module.sections[..]].concat();
    (unpacker, Stream { sections, syntax: module.syntax.clone() })
}

fn encode_digits(digits: &[u8]) -> String {
    let encode = |digit: &u8| FIRST_DIGIT + digit.wrapping_sub(FIRST_DIGIT) % DIGIT_BASE as u8;
    // A browser or an HTML minifier could take `<` for a tag. `|` has the same low six bits.
    digits.iter().map(encode).map(char::from).collect::<String>().replace('<', "|")
}
