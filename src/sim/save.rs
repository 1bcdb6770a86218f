//! The persistent state. `docs/saves.md` specifies the format.

use super::content::LAST_BIOME_INDEX;
use super::{BIOMES, Biome, FLOORS_PER_BIOME, Group, Kind, LAST_FLOOR, hash_word};
use bytemuck::{Pod, Zeroable};

/// Ticks that each step of the beat delay adds: 50 ms.
const DELAY_STEP_TICKS: i32 = 3;
const DELAY_STEP_COUNT: i32 = 8;
const MAX_DIFFICULTY: i32 = 50;

/// A small integer for each kind that has a [save slot](Kind::get_save_slot).
/// It is signed so that the lab can subtract a level.
#[derive(Clone, Copy, Debug, Hash, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct KindCounts(pub [i8; Kind::SAVE_SLOT_COUNT]);

impl KindCounts {
    pub fn get(&self, kind: Kind) -> i32 {
        self.0[kind.get_save_slot()].into()
    }

    pub fn set(&mut self, kind: Kind, value: i32) {
        self.0[kind.get_save_slot()] = value as i8;
    }

    pub fn increment(&mut self, kind: Kind) {
        self.set(kind, self.get(kind) + 1);
    }
}

/// The state that carries over from one floor to the next.
#[derive(Clone, Copy, Debug, Hash, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Run {
    /// The floor number, or 0 at camp.
    pub depth: i32,
    pub health: i32,
    pub gold: i32,
    pub experience: i32,
    /// The number of level-ups so far.
    pub level: i32,
    pub kill_count: i32,
    pub relic: Relic,
    /// The level that cards have given each instrument and charm.
    pub levels: KindCounts,
}

impl Run {
    /// The index into [`BIOMES`]. Camp is in the first, and they repeat after [`LAST_FLOOR`].
    pub fn get_biome_index(&self) -> i32 {
        ((self.depth - 1) % LAST_FLOOR / FLOORS_PER_BIOME).min(LAST_BIOME_INDEX)
    }

    pub fn get_biome(&self) -> &'static Biome {
        &BIOMES[self.get_biome_index() as usize]
    }

    pub fn is_boss_floor(&self) -> bool {
        let biome_index = self.get_biome_index();
        (self.depth - 1) % LAST_FLOOR + 1
            == (biome_index + 1) * FLOORS_PER_BIOME + biome_index / LAST_BIOME_INDEX
    }

    /// Every band has the lute. A run that starts below floor 1 has none until one is chosen.
    pub fn has_band(&self) -> bool {
        self.levels.get(Kind::Lute) != 0
    }

    /// The depth as a measure of difficulty. It is capped, so that no formula overflows.
    pub fn get_difficulty(&self) -> i32 {
        self.depth.min(MAX_DIFFICULTY)
    }

    /// The number of packs that the start of an open floor, and each of its braziers, brings.
    pub fn get_wave_size(&self) -> i32 {
        10 + 3 * self.get_difficulty()
    }

    pub fn get_required_experience(&self) -> i32 {
        120 + self.level * 160
    }
}

/// Extra levels of one charm, or a rule relic, found in a chest.
#[derive(Clone, Copy, Debug, Hash, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Relic {
    /// The index of its kind, relative to the first charm. It is negative for a rule relic.
    pub charm_index: i32,
    /// The levels that it adds: 1 to 3, or 0 for no relic.
    pub rarity: i32,
}

impl Relic {
    pub fn new(charm: Kind, rarity: i32) -> Self {
        Self { charm_index: charm as i32 - Group::Charm.get_range().start, rarity }
    }

    pub fn get_kind(self) -> Kind {
        Group::Charm.get_kind(self.charm_index)
    }
}

/// Plain 32-bit words, so that a shell can store them without interpreting them.
/// Each of the four switches is 0 or 1.
#[derive(Clone, Copy, Debug, Hash, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Save {
    pub version: i32,
    pub sound_disabled: i32,
    pub crt_disabled: i32,
    pub shake_disabled: i32,
    pub duet_enabled: i32,
    pub banked_gold: i32,
    pub best_depth: i32,
    /// The number of biomes after the first that have a stair at camp.
    pub unlocked_stair_count: i32,
    /// 1 for each kind that has a page in the codex.
    pub discovered: KindCounts,
    /// The last relic brought home, which each run starts with.
    pub relic: Relic,
    /// The level of each charm bought at the stall, and the steps of [`Kind::Delay`].
    pub upgrades: KindCounts,
    /// The seed of the run's current floor.
    pub seed: i32,
    /// The run at the start of its floor, with the lesser of its health then and now.
    pub run: Run,
    /// Last, so that a truncated save is never valid.
    pub checksum: i32,
}

type Words = [i32; size_of::<Save>() / size_of::<i32>()];

/// The switches follow the version, in the order of their definitions.
fn get_switch_word(switch: Kind) -> usize {
    1 + switch as usize - Group::Setting.get_range().start as usize
}

impl Save {
    pub const VERSION: i32 = 1;

    /// Whether the pause menu's `switch` is on. The switches are its settings except [`Kind::Delay`].
    pub fn is_switch_on(&self, switch: Kind) -> bool {
        bytemuck::must_cast_ref::<_, Words>(self)[get_switch_word(switch)]
            == i32::from(switch == Kind::Duet)
    }

    /// The output delay that the player adds to what the device reports.
    pub fn get_beat_delay_ticks(&self) -> i32 {
        self.upgrades.get(Kind::Delay) * DELAY_STEP_TICKS
    }

    /// Changes `setting` to its next value.
    pub fn cycle_setting(&mut self, setting: Kind) {
        if setting == Kind::Delay {
            self.upgrades.set(setting, (self.upgrades.get(setting) + 1) & (DELAY_STEP_COUNT - 1));
        } else {
            bytemuck::must_cast_mut::<_, Words>(self)[get_switch_word(setting)] ^= 1;
        }
    }

    /// Whether the version is current and the checksum matches.
    pub fn is_valid(&self) -> bool {
        self.version == Self::VERSION && self.checksum == self.compute_checksum()
    }

    /// Sets the version and the checksum, which makes the save valid.
    pub fn update_checksum(&mut self) {
        self.version = Self::VERSION;
        self.checksum = self.compute_checksum();
    }

    fn compute_checksum(&self) -> i32 {
        let [words @ .., _checksum]: &Words = bytemuck::must_cast_ref(self);
        words.iter().fold(0, |checksum, word| hash_word(checksum ^ word))
    }
}
