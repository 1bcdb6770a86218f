//! Chooses the bot's cards.

use crate::sim::{Group, Kind, Progress};

/// A score that the noise and every other preference cannot outweigh.
const DECISIVE_SCORE: i32 = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CardPolicy {
    /// At random, weighted towards instruments and power, and towards health when it is low.
    Casual,
    /// As `Casual`, but never a charm if an instrument or an evolution is offered.
    InstrumentsFirst,
    /// As `Casual`, but never an instrument or an evolution if a charm is offered.
    CharmsFirst,
    /// Builds towards evolutions, and takes the cards that suit its relic.
    Planner,
    /// Every offered card is equally likely.
    Uniform,
}

impl CardPolicy {
    pub fn score_card(self, card: Kind, progress: &Progress) -> i32 {
        let is_instrument = card.is_in(Group::Instrument) || card.is_in(Group::Evolution);
        let casual_score = match card {
            _ if self == Self::Uniform => 0,
            Kind::Keep if progress.chest_rarity < progress.run.relic.rarity => 200,
            Kind::Heart | Kind::Heal if progress.run.health <= 2 => 100,
            _ if is_instrument => 60,
            Kind::Power | Kind::Heart => 45,
            _ if card.is_in(Group::RuleRelic) => 45,
            _ => 0,
        };
        casual_score
            + match self {
                Self::InstrumentsFirst if is_instrument => DECISIVE_SCORE,
                Self::CharmsFirst if is_instrument => -DECISIVE_SCORE,
                Self::Planner if progress.chest_rarity > 0 => score_relic(card, progress),
                Self::Planner => {
                    score_for_evolution(card, progress) + score_for_relic(card, progress)
                }
                _ => 0,
            }
    }
}

fn score_for_evolution(card: Kind, progress: &Progress) -> i32 {
    let levels = &progress.run.levels;
    if card.is_in(Group::Evolution) {
        DECISIVE_SCORE
    } else if card.is_in(Group::Instrument) {
        // Finishes one instrument before it spreads its levels.
        40 + 10 * levels.get(card)
    } else if card == Kind::Power && levels.get(card) > 0 {
        // It multiplies every instrument and evolution.
        60
    } else if progress.get_effective_level(card) == 0 {
        // An evolution shares its instrument's level. The nearer it is, the more its charm is worth.
        let evolutions =
            Group::Evolution.iter_kinds().filter(|kind| kind.get_required_charm() == card);
        evolutions.map(|evolution| 40 * levels.get(evolution)).max().unwrap_or(0)
    } else {
        0
    }
}

fn score_for_relic(card: Kind, progress: &Progress) -> i32 {
    let relic = progress.run.relic;
    match (relic.get_kind(), card) {
        _ if relic.rarity == 0 => 0,
        // These have a note on the first step of a bar.
        (Kind::Accent, Kind::Lute | Kind::Drum | Kind::Violin) => 40,
        // These have the most damage in a single note.
        (Kind::Flourish, Kind::Violin | Kind::Bell) => 40,
        (Kind::Fermata, Kind::Drum | Kind::Maracas) => 40,
        (Kind::Fermata, Kind::Keys | Kind::Boots) | (Kind::Dusk, Kind::Lantern) => -40,
        _ => 0,
    }
}

/// Prefers the relics that need no change of play, and keeps one unless a rarer one is offered.
fn score_relic(card: Kind, progress: &Progress) -> i32 {
    let relic = progress.run.relic;
    let get_value = |kind, rarity: i32| match kind {
        Kind::Echo | Kind::Accent | Kind::Flourish | Kind::Power | Kind::Heart => 300 * rarity,
        _ => 100 * rarity,
    };
    match card {
        Kind::Keep | Kind::Purse => get_value(relic.get_kind(), relic.rarity),
        _ => get_value(card, progress.chest_rarity),
    }
}
