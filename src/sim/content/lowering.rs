//! Converts each definition to a [`PackedRow`] at compile time.
//!
//! Fields that no single kind has together share a column, because a sparse column costs bytes.
//! `columns.rs` gives each meaning its own accessor.

use super::definitions::*;
use super::{Group, Kind, Movement, RenderStyle, Role, Targeting, Trait};
use crate::glyphs::{Color, Sprite};
use crate::point::TURN;

#[derive(Clone, Copy)]
pub struct PackedRow {
    pub group: Group,
    pub description: &'static str,
    pub role: Role,
    pub movement: Movement,
    pub targeting: Targeting,
    /// Damage, health, bonus, value, strength or dwell time.
    pub magnitude: i16,
    pub radius: u8,
    pub speed: u8,
    pub lifetime_ticks: u8,
    pub count: u8,
    pub spread: u8,
    pub max_hits: u8,
    /// Knockback or lunge speed.
    pub impulse: u8,
    /// Attack beats, or an instrument's part.
    pub rhythm: u8,
    pub traits: u8,
    /// Three attacks or boss stages and then the drop, a band's members, or an evolution's charm.
    pub links: [Kind; 4],
    /// The kind whose save slot it shares, if any. This field has no column.
    pub slot_owner: Option<Kind>,
    pub style: RenderStyle,
    pub sprite: Sprite,
    pub color: Color,
    pub light_radius: u8,
}

impl PackedRow {
    pub const EMPTY: Self = Self {
        group: Group::MenuRow,
        description: "",
        role: Role::Inert,
        movement: Movement::Straight,
        targeting: Targeting::Leader,
        magnitude: 0,
        radius: 0,
        speed: 0,
        lifetime_ticks: 0,
        count: 0,
        spread: 0,
        max_hits: 0,
        impulse: 0,
        rhythm: 0,
        traits: 0,
        links: [Kind::Nothing; 4],
        slot_owner: None,
        style: RenderStyle::Sprite,
        sprite: Sprite::Note,
        color: Color::INK,
        light_radius: 0,
    };
}

/// The angle between the members of a pack or the pieces of a drop.
const SCATTER_SPREAD: u8 = 50;

const fn to_trait_mask(mut traits: &[Trait]) -> u8 {
    let mut mask = 0;
    while let [first, rest @ ..] = traits {
        mask |= *first as u8;
        traits = rest;
    }
    mask
}

impl Instrument {
    pub const fn to_row(&self) -> PackedRow {
        PackedRow {
            group: Group::Instrument,
            description: self.description,
            role: Role::Strike,
            movement: self.movement,
            targeting: self.targeting,
            magnitude: self.damage,
            radius: self.radius,
            speed: self.speed,
            lifetime_ticks: self.lifetime_ticks,
            count: self.count,
            spread: self.spread,
            max_hits: self.max_hits,
            impulse: self.knockback,
            rhythm: self.part as u8,
            style: self.style,
            sprite: self.sprite,
            color: self.color,
            light_radius: self.light_radius,
            ..PackedRow::EMPTY
        }
    }
}

impl Evolution {
    pub const fn to_row(&self) -> PackedRow {
        PackedRow {
            group: Group::Evolution,
            rhythm: 0,
            links: [self.charm, Kind::Nothing, Kind::Nothing, Kind::Nothing],
            slot_owner: Some(self.instrument),
            ..self.strike.to_row()
        }
    }
}

impl RuleRelic {
    pub const fn to_row(&self) -> PackedRow {
        let Self { description, sprite, bonus_per_rarity: magnitude } = *self;
        let traits = Trait::IsRelic as u8;
        PackedRow {
            group: Group::RuleRelic,
            description,
            sprite,
            magnitude,
            traits,
            ..PackedRow::EMPTY
        }
    }
}

impl Charm {
    pub const fn to_row(&self) -> PackedRow {
        PackedRow {
            group: Group::Charm,
            description: self.description,
            sprite: self.sprite,
            magnitude: self.bonus_per_level,
            traits: if self.is_upgradable {
                to_trait_mask(&[Trait::IsUpgradable, Trait::IsRelic])
            } else {
                0
            },
            ..PackedRow::EMPTY
        }
    }
}

impl Monster {
    pub const fn to_row(&self) -> PackedRow {
        PackedRow {
            group: Group::Monster,
            description: self.description,
            role: Role::Monster,
            movement: self.movement,
            magnitude: self.health,
            radius: self.radius,
            speed: self.speed,
            count: self.count,
            spread: SCATTER_SPREAD,
            impulse: self.lunge_speed,
            rhythm: self.attack_beats,
            traits: to_trait_mask(self.traits),
            links: [self.attack, self.attack, self.attack, self.drop],
            sprite: self.sprite,
            ..PackedRow::EMPTY
        }
    }
}

impl Summon {
    pub const fn to_row(&self) -> PackedRow {
        PackedRow { group: Group::Summon, ..self.0.to_row() }
    }
}

impl Boss {
    pub const fn to_row(&self) -> PackedRow {
        let [top, jaw, limb] = self.sprites;
        assert!(
            jaw as i32 == top as i32 + 1 && limb as i32 == top as i32 + 2,
            "a boss's three sprites must be adjacent, in this order, in glyphs/sprites.txt"
        );
        let monster = Monster {
            description: self.description,
            sprite: top,
            health: self.health,
            radius: self.radius,
            traits: &[Trait::IsObjective],
            ..Monster::DEFAULT
        };
        PackedRow {
            group: Group::Boss,
            links: [self.stages[0], self.stages[1], self.stages[2], Kind::Chest],
            light_radius: 48,
            ..monster.to_row()
        }
    }
}

impl BossStage {
    pub const fn to_row(&self) -> PackedRow {
        PackedRow {
            group: Group::BossStage,
            movement: self.movement,
            speed: self.speed,
            impulse: self.lunge_speed,
            rhythm: self.attack_beats,
            traits: to_trait_mask(self.traits),
            links: [self.attacks[0], self.attacks[1], self.close_attack, Kind::Nothing],
            ..PackedRow::EMPTY
        }
    }
}

impl Projectile {
    pub const fn to_row(&self) -> PackedRow {
        PackedRow {
            group: Group::Projectile,
            role: Role::Projectile,
            movement: self.movement,
            radius: self.radius,
            speed: self.speed,
            lifetime_ticks: self.lifetime_ticks,
            count: self.count,
            spread: self.spread,
            links: [Kind::Nothing, Kind::Nothing, Kind::Nothing, self.drop],
            style: self.style,
            sprite: Sprite::Web,
            color: self.color,
            light_radius: 32,
            ..PackedRow::EMPTY
        }
    }
}

impl Shockwave {
    pub const fn to_row(&self) -> PackedRow {
        let Self { damage, radius, speed, count, knockback, color, light_radius } = *self;
        let (style, lifetime_ticks) =
            if speed > 0 { (RenderStyle::Ray, 30) } else { (RenderStyle::Ring, 12) };
        let spread = (TURN / count as i32) as u8;
        let strike = Instrument {
            damage,
            radius,
            speed,
            count,
            spread,
            style,
            lifetime_ticks,
            knockback,
            color,
            light_radius,
            ..Instrument::DEFAULT
        };
        PackedRow { group: Group::Shockwave, ..strike.to_row() }
    }
}

impl Pickup {
    pub const fn to_row(&self) -> PackedRow {
        PackedRow {
            group: Group::Pickup,
            description: self.description,
            role: Role::Pickup,
            magnitude: self.value,
            radius: self.radius,
            speed: 12,
            count: self.count,
            spread: SCATTER_SPREAD,
            style: self.style,
            sprite: self.sprite,
            color: self.color,
            light_radius: self.light_radius,
            ..PackedRow::EMPTY
        }
    }
}

impl Fixture {
    pub const fn to_row(&self) -> PackedRow {
        PackedRow {
            group: Group::Fixture,
            description: self.description,
            role: self.role,
            magnitude: self.dwell_ticks,
            radius: 9,
            count: 1,
            traits: to_trait_mask(self.traits),
            links: [Kind::Nothing, Kind::Nothing, Kind::Nothing, self.drop],
            sprite: self.sprite,
            color: self.minimap_color,
            light_radius: self.light_radius,
            ..PackedRow::EMPTY
        }
    }
}

impl Omen {
    pub const fn to_row(&self) -> PackedRow {
        let Self { description, strength: magnitude } = *self;
        PackedRow { group: Group::Omen, description, magnitude, ..PackedRow::EMPTY }
    }
}

impl Band {
    pub const fn to_row(&self) -> PackedRow {
        let Self { description, members: links } = *self;
        PackedRow { group: Group::Band, description, links, ..PackedRow::EMPTY }
    }
}

impl Setting {
    pub const fn to_row(&self) -> PackedRow {
        let Self { description, sprite } = *self;
        PackedRow { group: Group::Setting, description, sprite, ..PackedRow::EMPTY }
    }
}

impl Hint {
    pub const fn to_row(&self) -> PackedRow {
        PackedRow { group: Group::Hint, description: self.description, ..PackedRow::EMPTY }
    }
}

impl MenuRow {
    pub const fn to_row(&self) -> PackedRow {
        let Self { description, sprite, number: magnitude } = *self;
        PackedRow { group: Group::MenuRow, description, sprite, magnitude, ..PackedRow::EMPTY }
    }
}
