//! The groups of kinds. A kind's group is the type of its definition.

use super::kinds::ROWS;
use super::{Kind, Role, Trait};
use crate::sim::Random;
use bytemuck::Contiguous;
use core::ops::Range;

/// Declared in the order of `kinds.rs`, which is checked at compile time.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Contiguous)]
#[repr(u8)]
pub enum Group {
    Instrument,
    Evolution,
    RuleRelic,
    Charm,
    Monster,
    Boss,
    BossStage,
    Projectile,
    Summon,
    Shockwave,
    Pickup,
    Fixture,
    Omen,
    Band,
    Setting,
    Hint,
    MenuRow,
}

const GROUP_COUNT: usize = Group::MAX_VALUE as usize + 1;

/// The index of each group's first kind, followed by the number of kinds.
const GROUP_STARTS: [i32; GROUP_COUNT + 1] = {
    let (mut starts, mut index) = ([Kind::COUNT as i32; GROUP_COUNT + 1], Kind::COUNT);
    while index > 0 {
        index -= 1;
        starts[ROWS[index].group as usize] = index as i32;
        assert!(
            index == 0 || ROWS[index - 1].group as u8 <= ROWS[index].group as u8,
            "each definition in kinds.rs must be adjacent to the others of its type"
        );
    }
    starts
};

const _: () = {
    let mut index = 0;
    let mut part_mask: u32 = 0;
    while index < Group::Instrument.get_size() {
        part_mask |= 1 << ROWS[index as usize].rhythm;
        index += 1;
    }
    assert!(
        part_mask.count_ones() as i32 == Group::Instrument.get_size(),
        "each instrument in kinds.rs must name its own `part` of music/band.txt"
    );
};

impl Group {
    /// The indices of its kinds.
    // Always inlined, so that every use folds to constants.
    #[inline(always)]
    pub const fn get_range(self) -> Range<i32> {
        GROUP_STARTS[self as usize]..GROUP_STARTS[self as usize + 1]
    }

    #[inline(always)]
    pub const fn get_size(self) -> i32 {
        self.get_range().end - self.get_range().start
    }

    /// Its kind at `index`, in `0..get_size()`.
    #[inline(always)]
    pub fn get_kind(self, index: i32) -> Kind {
        Kind::from_index(self.get_range().start + index)
    }

    #[inline(always)]
    pub fn roll_kind(self, random: &mut Random) -> Kind {
        self.get_kind(random.next_below(self.get_size()))
    }

    #[inline(always)]
    pub fn iter_kinds(self) -> impl Iterator<Item = Kind> {
        self.get_range().map(Kind::from_index)
    }
}

/// The save slot of the kind at `kind_index`. Unsaved groups share one slot that nothing reads.
pub const fn assign_save_slot(kind_index: usize) -> usize {
    let row = &ROWS[kind_index];
    if let Some(owner) = row.slot_owner {
        return assign_save_slot(owner as usize);
    }
    // Rule relics take their slots from the end of the range that monsters start in.
    let first_rule_relic_slot = 55 - Group::RuleRelic.get_size() as usize;
    let slots = match row.group {
        Group::Instrument => 0..16,
        Group::Charm => 16..24,
        Group::Monster => 24..first_rule_relic_slot,
        Group::RuleRelic => first_rule_relic_slot..55,
        Group::Boss => 55..63,
        _ => return Kind::SAVE_SLOT_COUNT - 1,
    };
    let slot = slots.start + kind_index - row.group.get_range().start as usize;
    assert!(slot < slots.end, "a group in kinds.rs has more kinds than save slots");
    slot
}

impl Kind {
    pub const COUNT: usize = ROWS.len();
    pub const SAVE_SLOT_COUNT: usize = 64;

    /// # Panics
    /// If `index` is not in `0..Kind::COUNT`.
    pub fn from_index(index: i32) -> Self {
        Self::from_integer(index).expect("kind index out of range")
    }

    /// Every kind except [`Kind::Nothing`].
    pub fn iter_all() -> impl Iterator<Item = Self> {
        (0..Self::Nothing as i32).map(Self::from_index)
    }

    /// The instruments, then the charms.
    pub fn iter_items() -> impl Iterator<Item = Self> {
        Group::Instrument.iter_kinds().chain(Group::Charm.iter_kinds())
    }

    #[inline(always)]
    pub fn is_in(self, group: Group) -> bool {
        group.get_range().contains(&(self as i32))
    }

    pub fn has_save_slot(self) -> bool {
        (self as i32) < Group::Boss.get_range().end
    }

    /// Its bit in a mask of instruments.
    pub fn get_bit(self) -> i32 {
        1 << (self.get_save_slot() % 32)
    }

    /// Whether it is a strike or a projectile.
    pub fn is_airborne(self) -> bool {
        matches!(self.get_role(), Role::Strike | Role::Projectile)
    }

    pub fn is_upgradable(self) -> bool {
        self.has_trait(Trait::IsUpgradable)
    }
}
