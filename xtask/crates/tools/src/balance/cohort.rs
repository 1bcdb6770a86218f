//! The groups of runs that the report compares: each is a save and a bot.

use serde::Serialize;
use std::fmt;
use thirteen_below::devtools::bot::{Bot, CardPolicy, DashPolicy, Strategy};
use thirteen_below::sim::{
    Game, Group, Kind, LAST_FLOOR, MAX_BAND_SIZE, MAX_LEVEL, MAX_UPGRADE_LEVEL,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
#[value(rename_all = "snake_case")]
pub enum Cohort {
    /// The ordinary bot with a new save
    Fresh,
    /// As fresh, with every upgrade
    Upgraded,
    /// As fresh, but rushes to the exits
    Rush,
    /// As fresh, but farms each floor
    Farm,
    /// As fresh, but never dodges
    Reckless,
    /// As fresh, but never dashes
    NoDash,
    /// As fresh, but presses dash every 6 ticks
    Mash,
    /// As upgraded, but never dashes
    UpgradedNoDash,
    /// As fresh, but takes an instrument whenever one is offered
    InstrumentsFirst,
    /// As fresh, but takes a charm whenever one is offered
    CharmsFirst,
    /// As fresh, but builds towards evolutions and its relic
    Planner,
    /// Starts below the last floor, with everything at its top level
    Endless,
}

impl Cohort {
    pub fn create_bot(self, seed: u32) -> Bot {
        let strategy = match self {
            Self::Rush => Strategy::Rush,
            Self::Farm => Strategy::Farm,
            Self::Reckless => Strategy::Reckless,
            _ => Strategy::Ordinary,
        };
        let mut bot = Bot::new(strategy, seed);
        bot.card_policy = match self {
            Self::InstrumentsFirst => CardPolicy::InstrumentsFirst,
            Self::CharmsFirst => CardPolicy::CharmsFirst,
            Self::Planner => CardPolicy::Planner,
            _ => CardPolicy::Casual,
        };
        bot.dash_policy = match self {
            Self::NoDash | Self::UpgradedNoDash => DashPolicy::Never,
            Self::Mash => DashPolicy::Mash,
            _ => DashPolicy::OnBeat,
        };
        bot
    }

    pub fn create_game(self, seed: u32) -> Box<Game> {
        let mut game: Box<Game> = bytemuck::zeroed_box();
        if matches!(self, Self::Upgraded | Self::UpgradedNoDash | Self::Endless) {
            for charm in Kind::iter_all().filter(|kind| kind.is_upgradable()) {
                game.progress.save.upgrades.set(charm, MAX_UPGRADE_LEVEL);
            }
            game.progress.save.update_checksum();
        }
        game.start(seed, false);
        if self == Self::Endless {
            enter_endless_descent(&mut game, seed);
        }
        game
    }
}

/// Gives every charm at its top level, and a full band of evolutions chosen by `seed`.
fn enter_endless_descent(game: &mut Game, seed: u32) {
    game.enter_floor(1);
    let mut random = fastrand::Rng::with_seed(seed.into());
    let others = Group::Instrument.iter_kinds().filter(|&kind| kind != Kind::Lute);
    let band = random.choose_multiple(others, MAX_BAND_SIZE as usize - 1);
    let band = band.into_iter().chain([Kind::Lute]).map(|instrument| (instrument, MAX_LEVEL + 1));
    let progress = &mut game.progress;
    for (item, level) in band.chain(Group::Charm.iter_kinds().map(|charm| (charm, MAX_LEVEL))) {
        progress.run.levels.set(item, level);
        progress.run.level += level;
    }
    progress.run.health = progress.get_max_health();
    game.enter_floor(LAST_FLOOR + 1);
}

/// The name that `--only` and the JSON report use.
impl fmt::Display for Cohort {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(formatter)
    }
}
