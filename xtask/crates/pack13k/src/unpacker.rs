//! Writes the two programs of a page. The decoder is plain text, and unpacks the loader and the
//! script. The loader unpacks the module into the array `a`.

use crate::input::{Input, SplitModule};
use crate::javascript::{Substitutions, find_shared_variables, select_tokens};
use crate::model::syntax::TYPE_CYCLE_LENGTH;
use crate::model::{Feature, HASH_BITS, ModelConfig, SHARED_WEIGHT_SPAN, Section, SectionKind};
use std::collections::{BTreeMap, BTreeSet};

/// Elements of the page's `table` that a node occupies, besides any weights.
const NODE_LENGTH: usize = 6;
const MILLION: usize = 1_000_000;

/// The size of the page's `table`, which is known only after a run of the model.
#[derive(Clone, Copy, PartialEq)]
pub struct TableSize {
    /// In tens of millions of elements.
    length: usize,
    /// An `f32` holds a multiple of this exactly up to `alignment << 24`.
    alignment: usize,
}

impl Default for TableSize {
    fn default() -> Self {
        Self { length: 2, alignment: 2 }
    }
}

impl TableSize {
    /// Returns a size for the `node_counts` of the contexts, if an `f32` can index that many nodes.
    pub fn fit(node_counts: &[usize], selector_count: usize) -> Option<Self> {
        let (selectors, others) = node_counts.split_at(selector_count);
        [2, 8].into_iter().find_map(|alignment| {
            let [node_length, selector_length] = get_node_lengths(node_counts.len(), alignment);
            // The extra million covers the few nodes that depend on the decoder's own text.
            let end = (get_first_node(node_counts.len()) + 1) * MILLION
                + others.iter().sum::<usize>() * node_length
                + selectors.iter().sum::<usize>() * selector_length;
            let length = end.div_ceil(10 * MILLION);
            (end <= alignment << f32::MANTISSA_DIGITS).then_some(Self { length, alignment })
        })
    }
}

/// Returns the lengths of a plain node and of one with weights.
fn get_node_lengths(context_count: usize, alignment: usize) -> [usize; 2] {
    [0, 2 * context_count].map(|row| (NODE_LENGTH + row).next_multiple_of(alignment))
}

/// Returns the index in millions that follows the roots of all contexts, and the shared weights.
fn get_first_node(context_count: usize) -> usize {
    ((context_count << HASH_BITS) + SHARED_WEIGHT_SPAN).div_ceil(MILLION)
}

pub struct Unpacker {
    pub decoder: String,
    pub loader: String,
    /// The page before the digits, and after them.
    pub markup: [String; 2],
    pub variable_names: BTreeMap<String, char>,
}

impl Unpacker {
    pub fn new(
        input: &Input,
        module: &SplitModule,
        config: &ModelConfig,
        table: TableSize,
    ) -> Self {
        let has_globals = input.script_globals.is_some();
        let loader_tokens = select_loader_tokens(module, config, has_globals);
        let (ending, has_loader) = choose_ending(input, !loader_tokens.is_empty());
        let mut conditions = get_conditions(config, SectionKind::Script);
        conditions.extend(has_globals.then(|| "globals".into()));
        let selector_conditions = ["four_selectors", "five_selectors", "six_selectors"];
        conditions.extend(
            selector_conditions.into_iter().take(config.selector_count - 3).map(String::from),
        );
        let tokens = select_tokens(&[&["initialize", "script"], ending].concat(), &conditions);

        let all_tokens = [&tokens[..], &loader_tokens].concat();
        let no_names = BTreeSet::new();
        let reserved = input.script_globals.as_ref().unwrap_or(&no_names);
        let mut substitutions = Substitutions::new(&all_tokens, &config.variable_names, reserved);
        set_model_placeholders(&mut substitutions, module, config, table);
        set_module_placeholders(&mut substitutions, module);
        // The line break ends the comment that hides the decoder's source.
        let loader = if has_loader {
            format!("\n{}", substitutions.render(&loader_tokens))
        } else {
            String::new()
        };
        substitutions.set("TEXT_PREFIX", if has_loader { "\"//\"" } else { "\"\"" });
        let prefix_length = if has_loader { 2 } else { 0 };
        substitutions.set("SCRIPT_BITS", if input.script.is_ascii() { 7 } else { 8 });

        // The decoder contains its own length, so it is rendered until that is stable.
        let mut decoder = String::new();
        loop {
            let script_start = decoder.len() + loader.len();
            substitutions.set("TEXT_LENGTH", script_start + input.script.len());
            substitutions.set("SCRIPT_START", prefix_length + script_start);
            substitutions.set(
                "SCRIPT",
                match input.script.is_ascii() {
                    true => "text.slice(SCRIPT_START)",
                    false => "decodeURIComponent(escape(text.slice(SCRIPT_START)))",
                },
            );
            let old_length = decoder.len();
            decoder = substitutions.render(&tokens).trim_end_matches(';').into();
            if decoder.len() == old_length {
                break;
            }
        }

        let [digits, source] = ["digits", "source"].map(|name| substitutions.substitute(name));
        let literal = decoder.replace('\\', r"\\");
        let prefix = input.document.as_ref().map_or("", |document| &document.prefix);
        let markup = if has_globals {
            [
                format!("{prefix}<script>{digits}=`"),
                format!("`;eval({source}=`{literal}`)</script>"),
            ]
        } else {
            // The variables are parameters, of which `digits` and `source` are the first. A minifier
            // may drop a local variable that only evaluated code reads.
            let variables = find_shared_variables(&all_tokens);
            let parameters: String = variables.map(|name| substitutions.substitute(name)).collect();
            let call = format!("Function(...\"{parameters}\",{source})({digits},{source})");
            [
                format!("{prefix}<script>{{let {digits}=`"),
                format!("`,{source}=`{literal}`;{call}}}</script>"),
            ]
        };
        Self { decoder, loader, markup, variable_names: substitutions.get_letters() }
    }

    /// Returns the page's first section: the decoder as a primer, the loader and `script`.
    pub fn create_text_section(&self, script: &str) -> Section {
        let bytes = [&self.decoder, &self.loader, script].concat().into();
        Section { primer_length: self.decoder.len(), ..Section::new(SectionKind::Script, bytes, 0) }
    }
}

/// Returns the regions that run the decoded text, and whether they evaluate it from its start.
fn choose_ending(input: &Input, has_loader: bool) -> (&'static [&'static str], bool) {
    let script = &input.script;
    // A directive or a hashbang has its effect only at the start of what is evaluated.
    let can_follow_loader = input.script_globals.is_some()
        && script.is_ascii()
        && !script.contains("use strict")
        && !script.starts_with("#!");
    match (input.document.is_some(), has_loader) {
        (false, _) if can_follow_loader => (&["evaluate"], true),
        (false, false) => (&["evaluate-script"], false),
        (false, true) => (&["evaluate-loader", "evaluate-script"], true),
        (true, false) => (&["write-document"], false),
        (true, true) => (&["evaluate-loader", "write-document"], true),
    }
}

fn get_conditions(config: &ModelConfig, kind: SectionKind) -> Vec<String> {
    config.select_features(kind).iter().map(Feature::to_string).collect()
}

fn select_loader_tokens(
    module: &SplitModule,
    config: &ModelConfig,
    has_globals: bool,
) -> Vec<&'static str> {
    let has_kind = |kind| module.sections.iter().any(|section| section.kind == kind);
    let mut data_conditions = get_conditions(config, SectionKind::Data);
    data_conditions.extend(has_kind(SectionKind::Pixels).then(|| "pixels".into()));
    let regions = [
        ("module", !module.sections.is_empty(), Vec::new()),
        ("code", has_kind(SectionKind::Code), get_conditions(config, SectionKind::Code)),
        ("function-sizes", module.size_markers.is_some(), Vec::new()),
        ("data", has_kind(SectionKind::Data) || has_kind(SectionKind::Pixels), data_conditions),
        ("release", has_globals, Vec::new()),
    ];
    let regions = regions.into_iter().filter(|(_, is_needed, _)| *is_needed);
    regions.flat_map(|(region, _, conditions)| select_tokens(&[region], &conditions)).collect()
}

fn set_model_placeholders(
    substitutions: &mut Substitutions,
    module: &SplitModule,
    config: &ModelConfig,
    table: TableSize,
) {
    let [count_prior, count_step] = config.get_count_settings();
    substitutions.set("COUNT_PRIOR", count_prior);
    substitutions.set("COUNT_STEP", count_step);
    substitutions.set("INITIAL_WEIGHT", config.get_mixer_settings().initial_weight);
    for (kind, rate_placeholder, contexts_placeholder) in [
        (SectionKind::Script, "SCRIPT_RATE", "SCRIPT_CONTEXTS"),
        (SectionKind::Code, "CODE_RATE", "CODE_CONTEXTS"),
        (SectionKind::Data, "DATA_RATE", "DATA_CONTEXTS"),
        (SectionKind::Pixels, "PIXEL_RATE", "PIXEL_CONTEXTS"),
    ] {
        let distances = config.create_hasher(kind, &module.syntax).distances;
        substitutions.set(rate_placeholder, config[kind].rate);
        substitutions.set(contexts_placeholder, serde_json::json!(distances));
    }
    let script_features = config.select_features(SectionKind::Script);
    let kinds = module.sections.iter().map(|section| section.kind);
    let context_count = config.count_contexts(kinds.chain([SectionKind::Script]));
    let [node_length, selector_length] = get_node_lengths(context_count, table.alignment);
    for (placeholder, value) in [
        ("SCRIPT_RECORD_LENGTH", script_features.len()),
        ("BRACKET_LENGTH", 2 + usize::from(script_features.contains(&Feature::Callee))),
        ("CODE_RECORD_LENGTH", config.select_features(SectionKind::Code).len()),
        ("ROW_LENGTH", config.row_length.into()),
        ("SELECTOR_COUNT", config.selector_count),
        ("SHARED_RATE_DIVISOR", config.shared_rate_divisor.into()),
        ("NODE_LENGTH", node_length),
        ("SELECTOR_LENGTH", selector_length),
    ] {
        substitutions.set(placeholder, value);
    }
    substitutions.set("FIRST_NODE", format!("{}e6", get_first_node(context_count)));
    substitutions.set("TABLE_LENGTH", format!("{}e7", table.length));
}

fn set_module_placeholders(substitutions: &mut Substitutions, module: &SplitModule) {
    let SplitModule { sections, size_markers, syntax } = module;
    let get_end = |section: &Section| section.start_position as usize + section.bytes.len();
    let (code, data) = sections.split_at(sections.partition_point(|s| s.kind == SectionKind::Code));
    if let [code] = code {
        substitutions.set("CODE_LENGTH", code.bytes.len());
        substitutions.set("HEADER_LENGTH", syntax.header_length);
        substitutions.set("SIZE_MARKER", syntax.size_marker.map_or(256, u16::from));
        let type_index = format!("a[byte{:+}]", syntax.type_index_offset);
        substitutions.set(
            "CALL_OPERANDS",
            match &syntax.parameter_counts {
                Some(counts) => format!("{}[{type_index}]", serde_json::json!(counts)),
                None => format!("{type_index}%{TYPE_CYCLE_LENGTH}"),
            },
        );
    }
    if let Some(markers) = size_markers {
        substitutions.set("SIZE_BYTES", markers.get_size_expression());
    }
    if let Some((first, last)) = data.first().zip(data.last()) {
        substitutions.set("DATA_START", first.start_position);
        substitutions.set("DATA_END", get_end(last));
        if let Some(pixels) = data.iter().find(|section| section.kind == SectionKind::Pixels) {
            let start = pixels.start_position;
            substitutions.set(
                "IS_PIXEL",
                match last.kind {
                    SectionKind::Pixels => format!("position>={start}"),
                    _ => format!("position>={start}&&position<{}", get_end(pixels)),
                },
            );
            substitutions.set("PIXEL_BITS", pixels.bit_count);
        }
    }
}
