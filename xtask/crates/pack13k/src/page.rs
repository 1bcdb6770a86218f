//! Builds the self-unpacking page.
//!
//! The page holds the range coder's digits and a decoder, which unpacks a text and evaluates it.
//! That text is a loader, which unpacks the module into the array `a`, followed by the script.

use crate::input::{Input, SplitModule};
use crate::javascript::{Substitutions, find_short_identifiers};
use crate::model::{Model, ModelConfig, Section, SectionKind, Stream};
use crate::range_coder::{DIGIT_BASE, Decoder, Encoder};
use crate::zip;
use anyhow::{Context, Result, ensure};

/// Digits are the 64 characters before the backslash, none of which needs an escape.
const FIRST_DIGIT: u8 = b'\\' - DIGIT_BASE as u8;
/// Elements of the page's `table` that a node occupies, besides any weights.
const NODE_LENGTH: usize = 6;
/// Elements of the page's `table` for the roots of one context.
const ROOTS_PER_CONTEXT: usize = 1 << 18;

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
    pub script: f32,
    /// Unpacked length of the decoder and the loader.
    pub unpacker_length: usize,
}

/// All that is decided before the model runs.
pub(crate) struct Plan {
    pub stream: Stream,
    module: SplitModule,
    substitutions: Substitutions,
    loader_length: usize,
    evaluates_separately: bool,
}

/// Packs `input`, and verifies that the digits decode to it.
///
/// # Errors
/// `input` is longer than [`crate::MAX_INPUT_LENGTH`], or `config` is invalid.
pub fn pack(input: &Input, config: &ModelConfig) -> Result<Package> {
    input.check_length()?;
    config.validate()?;
    let mut plan = Plan::new(input, input.split_module(), config);
    let (mut model, mut encoder) = (Model::default(), Encoder::default());
    model.run(&plan.stream, config, &mut encoder);
    let (digits, costs) = encoder.finish();
    // The decoder's source primes the model and contains the node lengths, so a table that needs
    // longer nodes is encoded again.
    let (digits, costs) = if plan.fit_table(&model, config, 2).is_some() {
        (digits, costs)
    } else {
        plan.fit_table(&model, config, 8).context("the input is too close to random to pack")?;
        let mut encoder = Encoder::default();
        model.run(&plan.stream, config, &mut encoder);
        encoder.finish()
    };

    let digits = encode_digits(&digits)?;
    let decoded = model.run(&plan.stream, config, &mut Decoder::new(digits.as_bytes()));
    let (text, sections) = decoded.split_at(plan.stream.sections[0].bytes.len());
    ensure!(
        text[plan.loader_length..] == *input.script.as_bytes()
            && plan.module.restore_module(sections) == input.module,
        "the packed data does not decode to the input"
    );

    let pieces = plan.render_page(&digits);
    let zip = zip::create_archive(&pieces.each_ref().map(String::as_bytes));
    let html = pieces.concat();
    let costs = Costs {
        zip_length: zip.len(),
        module: plan.module.get_module_costs(&costs[text.len()..]),
        script: costs[plan.loader_length..text.len()].iter().sum(),
        unpacker_length: html.len() - digits.len() + plan.loader_length,
    };
    Ok(Package { html, zip, costs })
}

fn encode_digits(digits: &[u8]) -> Result<String> {
    let encode = |digit: &u8| FIRST_DIGIT + digit.wrapping_sub(FIRST_DIGIT) % DIGIT_BASE as u8;
    let text: String = digits.iter().map(encode).map(char::from).collect();
    // The chance of either is about 1 in 10^8 for a full page.
    ensure!(
        !text.contains("</SCRIPT") && !text.contains("<SCRIPT"),
        "the packed data happens to contain a script tag; any change to the input will remove it"
    );
    Ok(text)
}

impl Plan {
    pub fn new(input: &Input, module: SplitModule, config: &ModelConfig) -> Self {
        let script = &input.script;
        let reserved =
            input.script_globals.clone().unwrap_or_else(|| find_short_identifiers(script));
        let mut substitutions = Substitutions::new(&config.variable_names, &reserved);
        set_model_placeholders(&mut substitutions, config);
        let loader = render_loader(&mut substitutions, &module);

        let text = Section::new(SectionKind::Script, [&loader[..], script].concat().into(), 0);
        substitutions.set("SCRIPT_BITS", text.bit_count);
        let stream = Stream {
            primer: Vec::new(),
            sections: [&[text], &module.sections[..]].concat(),
            call_signatures: module.call_signatures.clone(),
        };
        // A directive or a hashbang has its effect only at the start of what is evaluated.
        let evaluates_separately =
            !script.is_ascii() || script.contains("use strict") || script.starts_with("#!");
        let loader_length = loader.len();
        let mut plan = Self { stream, module, substitutions, loader_length, evaluates_separately };
        plan.set_node_lengths(config, 2);
        plan
    }

    /// Returns the lengths of a plain node and of one with weights. Updates the primer to match.
    fn set_node_lengths(&mut self, config: &ModelConfig, alignment: usize) -> [usize; 2] {
        let row_length = 2 * self.count_contexts(config);
        let lengths = [0, row_length].map(|row| (NODE_LENGTH + row).next_multiple_of(alignment));
        self.substitutions.set("NODE_LENGTH", lengths[0]);
        self.substitutions.set("SELECTOR_LENGTH", lengths[1]);
        let assignment = self.substitutions.render(&["decode-byte"]);
        let primer = assignment.split_once('=').map_or("", |(_, function)| function);
        self.stream.primer = primer.into();
        self.substitutions.set("SCRIPT_START", primer.len() + self.loader_length);
        self.substitutions.set("TEXT_LENGTH", primer.len() + self.stream.sections[0].bytes.len());
        lengths
    }

    /// Sizes the page's table for the nodes that `model` allocated. An `f32` holds a multiple of
    /// `alignment` exactly up to `alignment << 24`; returns `None` if node indices exceed that.
    fn fit_table(&mut self, model: &Model, config: &ModelConfig, alignment: usize) -> Option<()> {
        const MILLION: usize = 1_000_000;
        let [node_length, selector_length] = self.set_node_lengths(config, alignment);
        let (node_count, selector_count) = model.count_nodes();
        let first_node = (self.count_contexts(config) * ROOTS_PER_CONTEXT).div_ceil(MILLION);
        // The extra million covers the few nodes by which a second run can differ.
        let end = (first_node + 1) * MILLION
            + node_count * node_length
            + selector_count * selector_length;
        self.substitutions.set("FIRST_NODE", format!("{first_node}e6"));
        self.substitutions.set("TABLE_LENGTH", format!("{}e7", end.div_ceil(10 * MILLION)));
        (end <= alignment << f32::MANTISSA_DIGITS).then_some(())
    }

    fn count_contexts(&self, config: &ModelConfig) -> usize {
        let sections = self.stream.sections.iter();
        sections.fold(0, |count, section| count.max(config[section.kind].contexts.len()))
    }

    /// Returns the page in three pieces that deflate best apart. The second is the digits.
    pub fn render_page(&self, digits: &str) -> [String; 3] {
        let evaluate = if self.evaluates_separately { "evaluate-separately" } else { "evaluate" };
        let decoder = self.substitutions.render(&["decode-byte", "decode-text", evaluate]);
        [
            format!("<script>{}=`", self.substitutions.substitute("digits")),
            digits.into(),
            format!("`;{}</script>", decoder.trim_end_matches(';')),
        ]
    }
}

fn set_model_placeholders(substitutions: &mut Substitutions, config: &ModelConfig) {
    for (placeholder, value) in
        ["INITIAL_WEIGHT", "COUNT_PRIOR", "COUNT_STEP"].into_iter().zip(config.get_parameters())
    {
        substitutions.set(placeholder, value);
    }
    for (kind, rate_placeholder, contexts_placeholder) in [
        (SectionKind::Script, "SCRIPT_RATE", "SCRIPT_CONTEXTS"),
        (SectionKind::Code, "CODE_RATE", "CODE_CONTEXTS"),
        (SectionKind::Data, "DATA_RATE", "DATA_CONTEXTS"),
        (SectionKind::Pixels, "PIXEL_RATE", "PIXEL_CONTEXTS"),
    ] {
        let contexts = config[kind].contexts.iter();
        let distances: Vec<_> = contexts.map(|context| context.get_word_distances(kind)).collect();
        substitutions.set(rate_placeholder, config[kind].rate);
        substitutions.set(contexts_placeholder, serde_json::json!(distances));
    }
    // Until the model has run, these stand in for the real values.
    substitutions.set("FIRST_NODE", "5e6");
    substitutions.set("TABLE_LENGTH", "2e7");
}

fn render_loader(substitutions: &mut Substitutions, module: &SplitModule) -> String {
    let get_end = |section: &Section| section.start_position as usize + section.bytes.len();
    let code_count = module.sections.iter().filter(|code| code.kind == SectionKind::Code).count();
    let (code, data) = module.sections.split_at(code_count);
    let mut regions = Vec::new();
    if !module.sections.is_empty() {
        regions.push("module");
    }
    if let [code] = code {
        regions.push("code");
        substitutions.set("CODE_LENGTH", code.bytes.len());
        let type_index = format!("a[byte{:+}]", module.call_signatures.type_index_offset);
        match &module.call_signatures.operand_counts {
            Some(counts) => {
                let counts = serde_json::json!(counts);
                substitutions.set("CALL_OPERANDS", format!("{counts}[{type_index}]"));
            }
            None => substitutions.set("CALL_OPERANDS", type_index),
        }
    }
    if let Some(markers) = &module.size_markers {
        regions.push("function-sizes");
        substitutions.set("SIZE_MARKER", markers.marker);
        substitutions.set("SIZE_BYTES", markers.get_size_expression());
    }
    if let Some((first, last)) = data.first().zip(data.last()) {
        regions.push("data");
        substitutions.set("DATA_START", first.start_position);
        substitutions.set("DATA_END", get_end(last));
        if let Some(pixels) = data.iter().find(|section| section.kind == SectionKind::Pixels) {
            regions.push("pixels");
            let start = pixels.start_position;
            let is_pixel = match last.kind {
                SectionKind::Pixels => format!("position>={start}"),
                _ => format!("position>={start}&&position<{}", get_end(pixels)),
            };
            substitutions.set("IS_PIXEL", is_pixel);
            substitutions.set("PIXEL_BITS", pixels.bit_count);
        }
        regions.push("data-body");
    }
    regions.push("release");
    substitutions.render(&regions)
}
