//! The tunable settings of the model, and their JSON form.

use super::{Feature, SELECTOR_COUNT, SectionKind};
use crate::files;
use anyhow::{Context as _, Result, ensure};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fmt;
use std::ops::{Index, IndexMut};
use std::path::Path;

pub const MAX_CONTEXTS: usize = 24;
/// The furthest that a term may look back, in records.
pub const MAX_DISTANCE: u8 = 40;
const MAX_RATE: u32 = 999;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ModelConfig {
    /// Weight of each mixer input before training, in hundredths.
    pub initial_weight: u8,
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
    /// The first three also select the mixer's weights.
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

impl Default for ModelConfig {
    fn default() -> Self {
        serde_json::from_str(include_str!("default.json")).expect("default.json is a ModelConfig")
    }
}

impl ModelConfig {
    /// Reads a settings file.
    ///
    /// # Errors
    /// The file cannot be read, or a setting is unknown or out of range.
    pub fn read(path: &Path) -> Result<Self> {
        let config: Self = files::read_json(path)?;
        config.validate().with_context(|| path.display().to_string())?;
        Ok(config)
    }

    pub(crate) fn validate(&self) -> Result<()> {
        ensure!(self.count_prior > 0, "count_prior must be at least 1");
        for kind in SectionKind::ALL {
            let SectionConfig { rate, contexts } = &self[kind];
            ensure!(*rate <= MAX_RATE, "{kind}.rate is {rate}, but the maximum is {MAX_RATE}");
            ensure!(
                (SELECTOR_COUNT..=MAX_CONTEXTS).contains(&contexts.len()),
                "{kind} has {} contexts, but needs {SELECTOR_COUNT} to {MAX_CONTEXTS}",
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

    /// Returns `initial_weight`, `count_prior` and `count_step` as fractions.
    pub(crate) fn get_parameters(&self) -> [f64; 3] {
        [self.initial_weight, self.count_prior, self.count_step]
            .map(|hundredths| f64::from(hundredths) / 100.0)
    }

    pub(crate) fn get_max_context_count(&self) -> usize {
        SectionKind::ALL.iter().fold(0, |count, &kind| count.max(self[kind].contexts.len()))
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
    /// Returns the distance of each term from the end of the history, in words.
    pub(crate) fn get_word_distances(&self, kind: SectionKind) -> Vec<usize> {
        let features = kind.get_features();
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
