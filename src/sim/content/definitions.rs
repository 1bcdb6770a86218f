//! One definition type for each group of kinds.
//!
//! Fields of the same name have the same meaning in every type:
//!
//! | Field | Meaning |
//! |---|---|
//! | `description` | Its card, codex page or notification, in two lines. `#` is replaced by a number |
//! | `radius`, `light_radius` | Of its hit circle and of the light that it casts, in pixels |
//! | `speed` | World units per tick. The hero's is 34 |
//! | `lifetime_ticks` | Ticks until it is removed |
//! | `count`, `spread` | How many spawn together, and the angle between them in 256ths of a turn |
//! | `drop` | What spawns where it is removed |

use super::{Kind, Movement, RenderStyle, Role, Targeting, Trait};
use crate::audio::Part;
use crate::glyphs::{Color, Sprite};

/// A card, and the strike that it spawns on each note of its part.
pub struct Instrument {
    pub description: &'static str,
    pub sprite: Sprite,
    /// Its notes, from `music/band.txt`.
    pub part: Part,
    /// A multiple of 5, so that each level of Power adds exactly its percentage.
    pub damage: i16,
    /// Each level adds a fifth of this, rounded down. At least 4, so that every level adds a pixel.
    pub radius: u8,
    pub speed: u8,
    pub lifetime_ticks: u8,
    pub count: u8,
    pub spread: u8,
    /// The number of monsters that one strike can hit, or 0 for no limit.
    pub max_hits: u8,
    /// The speed given to a victim, away from the hero.
    pub knockback: u8,
    pub movement: Movement,
    pub targeting: Targeting,
    pub style: RenderStyle,
    pub color: Color,
    pub light_radius: u8,
}

impl Instrument {
    pub const DEFAULT: Self = Self {
        description: "",
        sprite: Sprite::Note,
        part: Part::Lute,
        damage: 0,
        radius: 0,
        speed: 0,
        lifetime_ticks: 12,
        count: 1,
        spread: 0,
        max_hits: 0,
        knockback: 16,
        movement: Movement::Straight,
        targeting: Targeting::Leader,
        style: RenderStyle::Ring,
        color: Color::WHITE,
        light_radius: 32,
    };
}

/// The card that an instrument at its maximum level becomes. It shares the instrument's save slot.
pub struct Evolution {
    pub instrument: Kind,
    /// The hero needs at least one level of this charm.
    pub charm: Kind,
    /// The strike that replaces the instrument's. Its `part` is ignored.
    pub strike: Instrument,
}

/// A relic that changes when or how hard the band strikes. `systems/band.rs` has the rules.
pub struct RuleRelic {
    pub description: &'static str,
    pub sprite: Sprite,
    /// A percentage of a strike's damage.
    pub bonus_per_rarity: i16,
}

/// A passive bonus.
pub struct Charm {
    pub description: &'static str,
    pub sprite: Sprite,
    /// In the unit that the description names.
    pub bonus_per_level: i16,
    /// Whether the stall sells it and chests offer it.
    pub is_upgradable: bool,
}

pub struct Monster {
    pub description: &'static str,
    pub sprite: Sprite,
    /// Before scaling by depth.
    pub health: i16,
    pub radius: u8,
    pub speed: u8,
    pub count: u8,
    pub movement: Movement,
    /// The quarter notes on which it attacks: see [`parse_beats`].
    pub attack_beats: u8,
    /// What it spawns on those beats.
    pub attack: Kind,
    /// The speed that it gains toward the hero on those beats.
    pub lunge_speed: u8,
    pub drop: Kind,
    pub traits: &'static [Trait],
}

impl Monster {
    pub const DEFAULT: Self = Self {
        description: "",
        sprite: Sprite::Note,
        health: 0,
        radius: 5,
        speed: 0,
        count: 1,
        movement: Movement::Straight,
        attack_beats: 0,
        attack: Kind::Nothing,
        lunge_speed: 0,
        drop: Kind::Ember,
        traits: &[],
    };
}

/// A monster that only other monsters spawn. It has no codex page and no save slot.
pub struct Summon(pub Monster);

pub struct Boss {
    pub description: &'static str,
    /// The left halves of its top, jaw and limb. They are adjacent in `glyphs/sprites.txt`.
    pub sprites: [Sprite; 3],
    pub health: i16,
    pub radius: u8,
    /// Each lasts for a third of its health.
    pub stages: [Kind; 3],
}

/// The script that a boss follows during one stage.
pub struct BossStage {
    pub speed: u8,
    pub movement: Movement,
    /// The quarter notes on which it attacks: see [`parse_beats`].
    pub attack_beats: u8,
    /// It alternates these every bar.
    pub attacks: [Kind; 2],
    /// Replaces those while the hero is within close range.
    pub close_attack: Kind,
    pub lunge_speed: u8,
    pub traits: &'static [Trait],
}

impl BossStage {
    pub const DEFAULT: Self = Self {
        speed: 9,
        movement: Movement::Straight,
        attack_beats: parse_beats("x.x.x.x."),
        attacks: [Kind::Nothing; 2],
        close_attack: Kind::Nothing,
        lunge_speed: 0,
        traits: &[],
    };
}

/// A monster's attack.
pub struct Projectile {
    pub radius: u8,
    pub speed: u8,
    pub lifetime_ticks: u8,
    pub count: u8,
    pub spread: u8,
    pub movement: Movement,
    pub drop: Kind,
    /// [`RenderStyle::Sprite`] draws a web.
    pub style: RenderStyle,
    pub color: Color,
}

impl Projectile {
    pub const DEFAULT: Self = Self {
        radius: 2,
        speed: 0,
        lifetime_ticks: 200,
        count: 1,
        spread: 0,
        movement: Movement::Straight,
        drop: Kind::Nothing,
        style: RenderStyle::Ring,
        color: Color::HURT,
    };
}

/// An expanding ring, or with a `speed` a star of rays, that the rules spawn to damage monsters.
pub struct Shockwave {
    pub damage: i16,
    pub radius: u8,
    pub speed: u8,
    pub count: u8,
    pub knockback: u8,
    pub color: Color,
    pub light_radius: u8,
}

/// A drop that is attracted to the hero.
pub struct Pickup {
    pub description: &'static str,
    pub sprite: Sprite,
    /// How much of its resource it gives: ticks of fuel, hearts or gold.
    pub value: i16,
    pub radius: u8,
    pub count: u8,
    pub style: RenderStyle,
    pub color: Color,
    pub light_radius: u8,
}

impl Pickup {
    pub const DEFAULT: Self = Self {
        description: "",
        sprite: Sprite::Note,
        value: 0,
        radius: 2,
        count: 1,
        style: RenderStyle::Sprite,
        color: Color::INK,
        light_radius: 0,
    };
}

/// A stationary object.
pub struct Fixture {
    pub description: &'static str,
    pub sprite: Sprite,
    /// [`Role::Fixture`] to be stood on, [`Role::Pickup`] to be consumed, or [`Role::Inert`].
    pub role: Role,
    /// Ticks for which the hero must stand on it.
    pub dwell_ticks: i16,
    pub drop: Kind,
    pub traits: &'static [Trait],
    pub minimap_color: Color,
    pub light_radius: u8,
}

impl Fixture {
    pub const DEFAULT: Self = Self {
        description: "",
        sprite: Sprite::Note,
        role: Role::Fixture,
        dwell_ticks: 1,
        drop: Kind::Nothing,
        traits: &[],
        minimap_color: Color::SILVER,
        light_radius: 32,
    };
}

/// A modifier for one floor.
pub struct Omen {
    pub description: &'static str,
    /// In the unit that the comment on its definition names.
    pub strength: i16,
}

/// A ready-made band for a run that starts below floor 1.
pub struct Band {
    pub description: &'static str,
    /// The hero gets as many of these as the band has room for. The first is the lute.
    pub members: [Kind; 4],
}

/// A row of the pause menu that changes a setting of the save. They are in the order of its words.
pub struct Setting {
    pub description: &'static str,
    pub sprite: Sprite,
}

/// A line at the foot of the screen.
pub struct Hint {
    pub description: &'static str,
}

/// Any other menu row.
pub struct MenuRow {
    pub description: &'static str,
    pub sprite: Sprite,
    /// Replaces `#` in the description.
    pub number: i16,
}

/// Converts two bars of quarter notes such as `"x...x..."` to a bit mask, where `x` sets a bit.
pub const fn parse_beats(pattern: &str) -> u8 {
    assert!(pattern.len() == 8, "a beat pattern must have 8 characters");
    let (mut mask, mut beat) = (0, 0);
    while beat < 8 {
        mask |= ((pattern.as_bytes()[beat] == b'x') as u8) << beat;
        beat += 1;
    }
    mask
}
