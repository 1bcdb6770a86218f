//! The player's run and save, and the statistics derived from them.

use super::{Group, Kind, Role, Run, Save};
use crate::audio;
use bytemuck::Zeroable;

/// The number of instruments that the hero can carry once bosses have unlocked every slot.
pub const MAX_BAND_SIZE: i32 = 4;
/// The level at which cards stop offering an instrument or a charm.
pub const MAX_LEVEL: i32 = audio::MAX_LEVEL;
/// The level at which the stall stops selling an upgrade.
pub const MAX_UPGRADE_LEVEL: i32 = 3;
const BASE_HEALTH: i32 = 6;
/// World units per tick: across the screen in 2.5 seconds.
const BASE_SPEED: i32 = 34;

#[derive(Clone, Copy, Hash, Zeroable)]
#[repr(C)]
pub struct Progress {
    /// The rarity of the relics on offer from a chest, or 0 while no chest is open.
    pub chest_rarity: i32,
    pub run: Run,
    pub save: Save,
}

impl Progress {
    /// The effective level of an instrument or a charm: cards, upgrades and the relic together.
    pub fn get_effective_level(&self, item: Kind) -> i32 {
        let relic = self.run.relic;
        let relic_levels = i32::from(relic.get_kind() == item) * relic.rarity;
        self.run.levels.get(item) + self.save.upgrades.get(item) + relic_levels
    }

    /// The total bonus from all levels of `charm`.
    pub fn get_bonus(&self, charm: Kind) -> i32 {
        self.get_effective_level(charm) * charm.get_bonus_per_level()
    }

    /// The bonus from the relic alone.
    pub fn get_relic_bonus(&self) -> i32 {
        self.run.relic.rarity * self.run.relic.get_kind().get_bonus_per_level()
    }

    pub fn get_max_health(&self) -> i32 {
        BASE_HEALTH + self.get_bonus(Kind::Heart)
    }

    /// World units per tick.
    pub fn get_hero_speed(&self) -> i32 {
        BASE_SPEED * (100 + self.get_bonus(Kind::Boots)) / 100
    }

    /// The cost in gold of any upgrade. Each purchase raises it.
    pub fn get_upgrade_price(&self) -> i32 {
        Group::Charm
            .iter_kinds()
            .fold(20, |price, charm| price + 10 * self.save.upgrades.get(charm))
    }

    /// The [magnitude](Kind::get_magnitude) of `kind`, scaled by Power for a strike, by depth for a
    /// monster, and by rarity for a chest's offer. Cards display the value that the rules use.
    pub fn get_scaled_magnitude(&self, kind: Kind) -> i32 {
        let depth = self.run.get_difficulty();
        let bonus_percent = match kind.get_role() {
            Role::Strike => self.get_bonus(Kind::Power),
            Role::Monster => depth * (50 + 6 * depth * depth),
            _ => 100 * (self.chest_rarity - 1).max(0),
        };
        kind.get_magnitude() * (100 + bonus_percent) / 100
    }

    /// The hit radius of `kind` in pixels. Each level of an instrument adds a fifth.
    pub fn get_scaled_radius(&self, kind: Kind) -> i32 {
        kind.get_radius() * (5 + self.run.levels.get(kind)) / 5
    }

    /// Banks the carried gold, and saves the run as continuing at `next_depth` without it.
    /// [`Self::run`] is unchanged, so that an ending can display it.
    pub(super) fn bank_gold(&mut self, next_depth: i32) {
        self.save.banked_gold += self.run.gold;
        self.save.run = self.run;
        self.save.run.gold = 0;
        self.save.run.depth = next_depth;
    }
}
