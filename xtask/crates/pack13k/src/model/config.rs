//! The tunable settings of the model, and their JSON form.

use super::features::{Feature, SectionKind};
use super::history::ContextHasher;
use super::mixer::{MAX_CONTEXTS, MAX_RATE, MixerSettings};
use super::syntax::CodeSyntax;
use crate::files;
use anyhow::{Context as _, Result, ensure};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fmt;
use std::ops::{Index, IndexMut, RangeInclusive};
use std::path::Path;

/// The version of the settings file. A file without one has version 1.
const VERSION: u32 = 2;
/// A shorter script does not repay the decoder's code for brackets and matches.
const MIN_LONG_SCRIPT_LENGTH: usize = 10_000;
pub const SELECTOR_COUNTS: RangeInclusive<usize> = 3..=6;
/// The furthest that a term may look back, in records.
pub const MAX_DISTANCE: u8 = 128;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ModelConfig {
    version: u32,
    /// How many leading contexts of each section also select the mixer's weights.
    pub selector_count: usize,
    /// Pixels in one row of an image, and the period of the feature `column`.
    pub row_length: u8,
    /// Weight of each mixer input before training, in hundredths.
    pub initial_weight: u8,
    /// The weights that no context selects learn this many times as slowly as the others.
    pub shared_rate_divisor: u8,
    /// A bit seen `n` times before moves the log odds by `0.5 / (count_prior + count_step * n)`.
    /// Both are in hundredths.
    pub count_prior: u8,
    pub count_step: u8,
    pub script: SectionConfig,
    pub code: SectionConfig,
    pub data: SectionConfig,
    pub pixels: SectionConfig,
    /// The preferred letter for each variable of the unpacker.
    #[serde(default)]
    pub variable_names: BTreeMap<String, char>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SectionConfig {
    /// The mixer's learning rate, in ten-thousandths. It also seeds the context hashes.
    pub rate: u32,
    pub contexts: Vec<Context>,
}

/// Terms that are hashed together. Written as in `opcode token-1`; empty for order 0.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Context(pub Vec<Term>);

/// One feature of the record that lies `distance` records before the latest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Term {
    pub distance: u8,
    pub feature: Feature,
}

/// The preset for a game in JavaScript.
impl Default for ModelConfig {
    fn default() -> Self {
        serde_json::from_str(include_str!("presets/long_script.json")).expect("a valid preset")
    }
}

impl ModelConfig {
    /// Returns the preset for an input whose script has `script_length` bytes.
    pub fn for_script_length(script_length: usize) -> Self {
        if script_length >= MIN_LONG_SCRIPT_LENGTH {
            return Self::default();
        }
        serde_json::from_str(include_str!("presets/short_script.json")).expect("a valid preset")
    }

    /// Reads a settings file.
    ///
    /// # Errors
    /// The file cannot be read or has another version, or a setting is unknown or out of range.
    pub fn read(path: &Path) -> Result<Self> {
        let json: serde_json::Value = files::read_json(path)?;
        let version = json.get("version").map_or(Some(1), serde_json::Value::as_u64);
        ensure!(
            version == Some(VERSION.into()) || json.get("script").is_none(),
            "{}: these settings are for another version of the model; delete the file, and renew it \
             with `pack13k pack --tune 60` and the same inputs",
            path.display()
        );
        let config: Self = files::read_json(path)?;
        config.validate().with_context(|| path.display().to_string())?;
        Ok(config)
    }

    pub(crate) fn validate(&self) -> Result<()> {
        ensure!(self.count_prior > 0, "count_prior must be at least 1");
        ensure!(self.row_length > 0, "row_length must be at least 1");
        ensure!(self.shared_rate_divisor > 0, "shared_rate_divisor must be at least 1");
        let selector_count = self.selector_count;
        ensure!(
            SELECTOR_COUNTS.contains(&selector_count),
            "selector_count is {selector_count}, but must be in {SELECTOR_COUNTS:?}"
        );
        for kind in SectionKind::ALL {
            let SectionConfig { rate, contexts } = &self[kind];
            ensure!(
                (1..=MAX_RATE).contains(rate),
                "{kind}.rate is {rate}, but must be 1 to {MAX_RATE}"
            );
            ensure!(
                (selector_count..=MAX_CONTEXTS).contains(&contexts.len()),
                "{kind} has {} contexts, but needs {selector_count} to {MAX_CONTEXTS}",
                contexts.len()
            );
            for Term { feature, .. } in contexts.iter().flat_map(|context| &context.0) {
                ensure!(kind.get_features().contains(feature), "{kind} has no feature `{feature}`");
            }
        }
        for (variable, letter) in &self.variable_names {
            ensure!(letter.is_ascii_alphabetic(), "the name of `{variable}` is not a letter");
        }
        Ok(())
    }

    /// Returns `count_prior` and `count_step` as fractions.
    pub(crate) fn get_count_settings(&self) -> [f64; 2] {
        [self.count_prior, self.count_step].map(|hundredths| f64::from(hundredths) / 100.0)
    }

    pub(crate) fn get_mixer_settings(&self) -> MixerSettings {
        MixerSettings {
            selector_count: self.selector_count,
            initial_weight: f64::from(self.initial_weight) / 100.0,
            shared_rate_divisor: self.shared_rate_divisor.into(),
        }
    }

    /// Returns the most contexts that any of `kinds` has.
    pub(crate) fn count_contexts(&self, kinds: impl Iterator<Item = SectionKind>) -> usize {
        kinds.map(|kind| self[kind].contexts.len()).max().unwrap_or(0)
    }

    /// Returns the features that the page records in a section of `kind`, last word first.
    pub(crate) fn select_features(&self, kind: SectionKind) -> Vec<Feature> {
        // One loop decodes data and pixels.
        let kinds = match kind {
            SectionKind::Data | SectionKind::Pixels => {
                &[SectionKind::Data, SectionKind::Pixels][..]
            }
            _ => &[kind],
        };
        let contexts = kinds.iter().flat_map(|&kind| &self[kind].contexts);
        kind.select_features(contexts.flat_map(Context::get_features))
    }

    pub(crate) fn create_hasher<'a>(
        &self,
        kind: SectionKind,
        syntax: &'a CodeSyntax,
    ) -> ContextHasher<'a> {
        let (features, SectionConfig { rate, contexts }) =
            (self.select_features(kind), &self[kind]);
        let distances = contexts.iter().map(|context| context.get_distances(&features)).collect();
        ContextHasher {
            features,
            distances,
            seed: *rate,
            row_length: self.row_length.into(),
            syntax,
        }
    }
}

impl Index<SectionKind> for ModelConfig {
    type Output = SectionConfig;

    fn index(&self, kind: SectionKind) -> &SectionConfig {
        [&self.script, &self.code, &self.data, &self.pixels][kind as usize]
    }
}

impl IndexMut<SectionKind> for ModelConfig {
    fn index_mut(&mut self, kind: SectionKind) -> &mut SectionConfig {
        match kind {
            SectionKind::Script => &mut self.script,
            SectionKind::Code => &mut self.code,
            SectionKind::Data => &mut self.data,
            SectionKind::Pixels => &mut self.pixels,
        }
    }
}

impl Context {
    pub(crate) fn get_features(&self) -> impl Iterator<Item = Feature> {
        self.0.iter().map(|term| term.feature)
    }

    /// Returns the distance in words of each term from the end of a history of `features`.
    pub(crate) fn get_distances(&self, features: &[Feature]) -> Vec<usize> {
        let get_distance = |term: &Term| {
            let index = features.iter().position(|&feature| feature == term.feature);
            usize::from(term.distance) * features.len() + index.expect("the config is validated")
        };
        self.0.iter().map(get_distance).collect()
    }
}

impl TryFrom<String> for Context {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let parse_term = |term: &str| {
            let (name, distance) = term.split_once('-').unwrap_or((term, "0"));
            let feature = name.parse().map_err(|_| format!("unknown feature `{name}`"))?;
            let distance = distance.parse().ok().filter(|&distance| distance <= MAX_DISTANCE);
            let distance = distance
                .ok_or_else(|| format!("the distance in `{term}` is not 0 to {MAX_DISTANCE}"))?;
            Ok(Term { distance, feature })
        };
        text.split_whitespace().map(parse_term).collect::<Result<_, _>>().map(Self)
    }
}

impl From<Context> for String {
    fn from(context: Context) -> Self {
        context.0.iter().map(Term::to_string).collect::<Vec<_>>().join(" ")
    }
}

impl fmt::Display for Term {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self.distance {
            0 => write!(formatter, "{}", self.feature),
            distance => write!(formatter, "{}-{distance}", self.feature),
        }
    }
}
