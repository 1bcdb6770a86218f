//! The groups of runs that the report compares: each is a save and a bot.

use serde::Serialize;
use std::fmt;
use thirteen_below::devtools::bot::{Bot, CardPolicy, DashPolicy, Skill, Strategy};
use thirteen_below::sim::{
    Game, Group, Kind, LAST_FLOOR, MAX_BAND_SIZE, MAX_LEVEL, MAX_UPGRADE_LEVEL, Relic,
};

/// The runs of a career, unless a win ends it sooner.
const CAREER_RUN_COUNT: usize = 10;
/// The middle one of the three rarities.
const FORCED_RELIC_RARITY: i32 = 2;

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
    /// A beginner with a new save, who follows the arrows
    Novice,
    /// As novice, but never dodges
    Follower,
    /// As novice, over ten runs on one save, buying the cheapest upgrades
    Career,
    /// As fresh, but starts with the instrument that its seed selects, and always takes its card
    ForcedInstrument,
    /// As fresh, but starts with the evolution that its seed selects
    ForcedEvolution,
    /// As fresh, but starts with the rule relic that its seed selects, and keeps it
    ForcedRelic,
}

impl Cohort {
    /// The most runs that it plays on the save of one seed.
    pub fn get_max_run_count(self) -> usize {
        if self == Self::Career { CAREER_RUN_COUNT } else { 1 }
    }

    /// The group whose items it assigns to its runs.
    pub fn get_forced_group(self) -> Option<Group> {
        match self {
            Self::ForcedInstrument => Some(Group::Instrument),
            Self::ForcedEvolution => Some(Group::Evolution),
            Self::ForcedRelic => Some(Group::RuleRelic),
            _ => None,
        }
    }

    /// The item of that group for `seed`. Consecutive seeds cycle through the group.
    pub fn get_forced_item(self, seed: u32) -> Option<Kind> {
        let group = self.get_forced_group()?;
        Some(group.get_kind((seed % group.get_size() as u32) as i32))
    }

    pub fn create_bot(self, seed: u32) -> Bot {
        let mut bot = match self {
            Self::Novice | Self::Follower | Self::Career => {
                let mut bot = Bot::new(Strategy::Rush, seed);
                bot.skill = Skill::NOVICE;
                (bot.card_policy, bot.dash_policy) = (CardPolicy::Uniform, DashPolicy::Untimed);
                bot
            }
            Self::Rush => Bot::new(Strategy::Rush, seed),
            Self::Farm => Bot::new(Strategy::Farm, seed),
            _ => Bot::new(Strategy::Ordinary, seed),
        };
        match self {
            Self::Reckless | Self::Follower => bot.skill.threat_count = 0,
            Self::NoDash | Self::UpgradedNoDash => bot.dash_policy = DashPolicy::Never,
            Self::Mash => bot.dash_policy = DashPolicy::Mash,
            Self::InstrumentsFirst => bot.card_policy = CardPolicy::InstrumentsFirst,
            Self::CharmsFirst => bot.card_policy = CardPolicy::CharmsFirst,
            Self::Planner => bot.card_policy = CardPolicy::Planner,
            Self::Career => bot.buys_upgrades = true,
            Self::ForcedRelic => bot.forced_card = Some(Kind::Keep),
            _ => bot.forced_card = self.get_forced_item(seed),
        }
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
        } else if let Some(item) = self.get_forced_item(seed) {
            start_with_item(&mut game, item);
        }
        game
    }
}

/// Starts floor 1 with a rule relic, an evolution, or one more level of an instrument.
fn start_with_item(game: &mut Game, item: Kind) {
    game.enter_floor(1);
    let run = &mut game.progress.run;
    if item.is_in(Group::RuleRelic) {
        run.relic = Relic::new(item, FORCED_RELIC_RARITY);
    } else {
        let level = run.levels.get(item);
        let added_levels = if item.is_in(Group::Evolution) { MAX_LEVEL + 1 - level } else { 1 };
        run.levels.set(item, level + added_levels);
        // The next card then costs the experience that it would after these.
        run.level += added_levels;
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
