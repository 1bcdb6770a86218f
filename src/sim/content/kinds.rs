//! The definition of every kind. `definitions.rs` documents the fields.

use super::definitions::*;
use super::lowering::PackedRow;
use super::{Movement, RenderStyle, Role, Targeting, Trait};
use crate::audio::Part;
use crate::glyphs::{Color, Sprite};
use bytemuck::{Contiguous, Zeroable};

macro_rules! define_kinds {
    ($($(#[$doc:meta])* $name:ident: $definition:expr,)*) => {
        /// Identifies a definition. Append a new instrument, charm, monster or boss to the others of
        /// its type, and prepend a new rule relic, so that existing saves keep their meaning.
        #[derive(Clone, Copy, Debug, Hash, PartialEq, Eq, PartialOrd, Ord, Contiguous, Zeroable)]
        // As wide as a wasm value, so that no use needs a mask.
        #[repr(i32)]
        pub enum Kind {
            $($(#[$doc])* $name,)*
            /// Spawns no entity.
            Nothing,
        }

        pub const ROWS: &[PackedRow] = &[$($definition.to_row(),)* PackedRow::EMPTY];
        #[cfg(feature = "hot-reload")]
        pub const NAMES: &str = stringify!($($name)*);
        #[cfg(feature = "hot-reload")]
        pub const SOURCES: &str = concat!($(stringify!($definition), "\0"),*);
    };
}

define_kinds! {
    Lute: Instrument {
        description: "LUTE: A BOLT\nEVOLVES AT LEVEL 5 WITH POWER",
        sprite: Sprite::Lute, part: Part::Lute,
        damage: 10, radius: 4, speed: 120, lifetime_ticks: 22, max_hits: 2,
        style: RenderStyle::Note, color: Color::YELLOW, ..Instrument::DEFAULT
    },
    Drum: Instrument {
        description: "DRUM: A RING\nEVOLVES AT LEVEL 5 WITH HEART",
        sprite: Sprite::Drum, part: Part::Drum,
        damage: 10, radius: 20, knockback: 40, color: Color::ORANGE, ..Instrument::DEFAULT
    },
    Bell: Instrument {
        description: "BELL: A BLAST\nEVOLVES AT LEVEL 5 WITH LANTERN",
        sprite: Sprite::Bell, part: Part::Bell,
        damage: 20, radius: 12, movement: Movement::Drop, targeting: Targeting::Crowd,
        color: Color::YELLOW, light_radius: 48, ..Instrument::DEFAULT
    },
    Guitar: Instrument {
        description: "GUITAR: A CHAIN\nEVOLVES AT LEVEL 5 WITH TEMPO",
        sprite: Sprite::Guitar, part: Part::Guitar,
        damage: 15, radius: 4, speed: 150, lifetime_ticks: 22, max_hits: 5,
        movement: Movement::Chain, style: RenderStyle::Ray, color: Color::BLUE,
        ..Instrument::DEFAULT
    },
    Horn: Instrument {
        description: "HORN: A CONE\nEVOLVES AT LEVEL 5 WITH TEMPO",
        sprite: Sprite::Horn, part: Part::Horn,
        damage: 10, radius: 4, speed: 90, lifetime_ticks: 20, count: 5, spread: 11,
        targeting: Targeting::Crowd, style: RenderStyle::Ray, color: Color::SKIN,
        ..Instrument::DEFAULT
    },
    Maracas: Instrument {
        description: "MARACAS: AN ORBIT\nEVOLVES AT LEVEL 5 WITH MAGNET",
        sprite: Sprite::Maracas, part: Part::Maracas,
        damage: 15, radius: 5, speed: 120, lifetime_ticks: 30, count: 2, spread: 128,
        movement: Movement::Orbit, style: RenderStyle::Note, color: Color::GREEN,
        ..Instrument::DEFAULT
    },
    Keys: Instrument {
        description: "KEYS: A TRAIL\nEVOLVES AT LEVEL 5 WITH BOOTS",
        sprite: Sprite::Keys, part: Part::Keys,
        damage: 15, radius: 5, lifetime_ticks: 200,
        style: RenderStyle::Note, color: Color::PURPLE, ..Instrument::DEFAULT
    },
    Violin: Instrument {
        description: "VIOLIN: A BEAM\nEVOLVES AT LEVEL 5 WITH LANTERN",
        sprite: Sprite::Violin, part: Part::Violin,
        damage: 30, radius: 4, speed: 240, movement: Movement::Drift,
        style: RenderStyle::Ray, color: Color::GREEN, ..Instrument::DEFAULT
    },

    Ballad: Evolution { instrument: Kind::Lute, charm: Kind::Power, strike: Instrument {
        description: "THE LUTE EVOLVES\nA PIERCING FAN", sprite: Sprite::Lute,
        damage: 20, radius: 3, speed: 120, lifetime_ticks: 22, count: 3, spread: 11,
        style: RenderStyle::Note, color: Color::YELLOW, ..Instrument::DEFAULT
    }},
    Quake: Evolution { instrument: Kind::Drum, charm: Kind::Heart, strike: Instrument {
        description: "THE DRUM EVOLVES\nA QUAKE", sprite: Sprite::Drum,
        damage: 20, radius: 7, speed: 90, lifetime_ticks: 22, count: 5, spread: 50, knockback: 40,
        color: Color::ORANGE, ..Instrument::DEFAULT
    }},
    Carillon: Evolution { instrument: Kind::Bell, charm: Kind::Lantern, strike: Instrument {
        description: "THE BELL EVOLVES\nA STAR", sprite: Sprite::Bell,
        damage: 30, radius: 4, speed: 90, lifetime_ticks: 20, count: 8, spread: 32,
        movement: Movement::Drop, targeting: Targeting::Crowd, style: RenderStyle::Ray,
        color: Color::YELLOW, ..Instrument::DEFAULT
    }},
    Storm: Evolution { instrument: Kind::Guitar, charm: Kind::Tempo, strike: Instrument {
        description: "THE GUITAR EVOLVES\nA STORM", sprite: Sprite::Guitar,
        damage: 20, radius: 3, speed: 150, lifetime_ticks: 30, count: 3, spread: 50,
        movement: Movement::Chain, style: RenderStyle::Ray, color: Color::BLUE,
        ..Instrument::DEFAULT
    }},
    Fanfare: Evolution { instrument: Kind::Horn, charm: Kind::Tempo, strike: Instrument {
        description: "THE HORN EVOLVES\nA WHEEL", sprite: Sprite::Horn,
        damage: 20, radius: 5, speed: 120, lifetime_ticks: 30, count: 5, spread: 50,
        movement: Movement::Orbit, style: RenderStyle::Ray, color: Color::SKIN,
        ..Instrument::DEFAULT
    }},
    Cyclone: Evolution { instrument: Kind::Maracas, charm: Kind::Magnet, strike: Instrument {
        description: "THE MARACAS EVOLVE\nA SPIRAL", sprite: Sprite::Maracas,
        damage: 20, radius: 5, speed: 60, lifetime_ticks: 50, count: 4, spread: 64,
        movement: Movement::Curl, style: RenderStyle::Note, color: Color::GREEN,
        ..Instrument::DEFAULT
    }},
    Fugue: Evolution { instrument: Kind::Keys, charm: Kind::Boots, strike: Instrument {
        description: "THE KEYS EVOLVE\nA CHASE", sprite: Sprite::Keys,
        damage: 15, radius: 5, speed: 40, lifetime_ticks: 120, movement: Movement::Chain,
        style: RenderStyle::Note, color: Color::PURPLE, ..Instrument::DEFAULT
    }},
    Prism: Evolution { instrument: Kind::Violin, charm: Kind::Lantern, strike: Instrument {
        description: "THE VIOLIN EVOLVES\nA CROSS", sprite: Sprite::Violin,
        damage: 40, radius: 4, speed: 240, count: 5, spread: 64, movement: Movement::Drift,
        style: RenderStyle::Ray, color: Color::GREEN, ..Instrument::DEFAULT
    }},

    Echo: RuleRelic {
        description: "ECHO\nEVERY NOTE REPEATS AT #%", sprite: Sprite::Echo, bonus_per_rarity: 20,
    },
    Accent: RuleRelic {
        description: "ACCENT\n+#% DAMAGE ON THE DOWNBEAT", sprite: Sprite::Accent,
        bonus_per_rarity: 200,
    },
    Fermata: RuleRelic {
        description: "FERMATA\n+#% DAMAGE WHILE STILL", sprite: Sprite::Fermata,
        bonus_per_rarity: 60,
    },
    Dusk: RuleRelic {
        description: "DUSK\n+#% DAMAGE UNDER HALF FUEL", sprite: Sprite::Dusk, bonus_per_rarity: 60,
    },
    Choir: RuleRelic {
        description: "CHOIR\nBRAZIERS PLAY YOUR BAND AT #%", sprite: Sprite::Choir,
        bonus_per_rarity: 100,
    },
    Flourish: RuleRelic {
        description: "FLOURISH\n+#% DAMAGE ON THE DASH", sprite: Sprite::Flourish,
        bonus_per_rarity: 100,
    },

    Heart: Charm {
        description: "HEART\n+# HEALTH", sprite: Sprite::Heart,
        bonus_per_level: 1, is_upgradable: true,
    },
    Power: Charm {
        description: "POWER\n+#% DAMAGE", sprite: Sprite::Power,
        bonus_per_level: 40, is_upgradable: true,
    },
    Boots: Charm {
        description: "BOOTS\n+#% SPEED", sprite: Sprite::Boots,
        bonus_per_level: 6, is_upgradable: true,
    },
    Magnet: Charm {
        description: "MAGNET\n+#% REACH", sprite: Sprite::Magnet,
        bonus_per_level: 20, is_upgradable: true,
    },
    Lantern: Charm {
        description: "LANTERN\n-#% FUEL USE", sprite: Sprite::Lantern,
        bonus_per_level: 6, is_upgradable: true,
    },
    Tempo: Charm {
        description: "TEMPO\n+#% BEAT, FOR MONSTERS TOO", sprite: Sprite::Tempo,
        bonus_per_level: 6, is_upgradable: false,
    },

    Bat: Monster {
        description: "BAT\nFLOCKS", sprite: Sprite::Bat,
        health: 4, radius: 3, speed: 21, count: 9, movement: Movement::Flock, ..Monster::DEFAULT
    },
    Skull: Monster {
        description: "SKULL\nLUNGES", sprite: Sprite::Skull,
        health: 12, speed: 16, count: 4, attack_beats: parse_beats("x...x..."), lunge_speed: 60,
        ..Monster::DEFAULT
    },
    Ghost: Monster {
        description: "GHOST\nCROSSES WALLS", sprite: Sprite::Ghost,
        health: 12, speed: 15, count: 4, movement: Movement::Drift, ..Monster::DEFAULT
    },
    Frog: Monster {
        description: "FROG\nLEAPS", sprite: Sprite::Frog,
        health: 14, speed: 11, count: 4, attack_beats: parse_beats("x.x.x.x."), lunge_speed: 76,
        ..Monster::DEFAULT
    },
    Shroom: Monster {
        description: "SHROOM\nSHOOTS", sprite: Sprite::Shroom,
        health: 20, speed: 6, count: 3, attack_beats: parse_beats("x..x..x."), attack: Kind::Spore,
        ..Monster::DEFAULT
    },
    Slime: Monster {
        description: "SLIME\nSPLITS", sprite: Sprite::Slime,
        health: 18, speed: 15, count: 3, drop: Kind::Blob, ..Monster::DEFAULT
    },
    Crab: Monster {
        description: "CRAB\nCHARGES", sprite: Sprite::Crab,
        health: 26, speed: 11, count: 2, attack_beats: parse_beats("x...x..."), lunge_speed: 140,
        ..Monster::DEFAULT
    },
    Puffer: Monster {
        description: "PUFFER\nBURSTS", sprite: Sprite::Puffer,
        health: 22, speed: 20, count: 3, movement: Movement::Fuse,
        attack_beats: parse_beats("xxxxxxxx"), attack: Kind::Spikes, ..Monster::DEFAULT
    },
    Moth: Monster {
        description: "MOTH\nEATS LIGHT", sprite: Sprite::Moth,
        health: 6, radius: 3, speed: 26, count: 14, movement: Movement::Flock,
        traits: &[Trait::DrainsFuel], ..Monster::DEFAULT
    },
    Imp: Monster {
        description: "IMP\nSHOOTS AND FLEES", sprite: Sprite::Imp,
        health: 14, speed: 16, count: 4, movement: Movement::Flee,
        attack_beats: parse_beats("x......."), attack: Kind::Darts, ..Monster::DEFAULT
    },
    Snail: Monster {
        description: "SNAIL\nA TRAIL OF FIRE", sprite: Sprite::Snail,
        health: 22, speed: 11, count: 2, attack_beats: parse_beats("x.x.x.x."),
        attack: Kind::Scorch, ..Monster::DEFAULT
    },
    Eye: Monster {
        description: "EYE\nSUMMONS", sprite: Sprite::Eye,
        health: 20, speed: 9, movement: Movement::Flee,
        attack_beats: parse_beats("x......."), attack: Kind::Minion, ..Monster::DEFAULT
    },
    // Drops fuel only: hunters spawn without limit, so experience from them could be farmed.
    Hunter: Monster {
        description: "HUNTER\nCOMES IN THE DARK", sprite: Sprite::Hunter,
        health: 20, speed: 16, movement: Movement::Drift, drop: Kind::Oil,
        traits: &[Trait::GainsSpeed], ..Monster::DEFAULT
    },

    Pumpkin: Boss {
        description: "PUMPKIN KING\nKEEP YOUR DISTANCE",
        sprites: [Sprite::PumpkinTop, Sprite::PumpkinJaw, Sprite::PumpkinLimb],
        health: 1080, radius: 12, stages: [Kind::Pumpkin1, Kind::Pumpkin2, Kind::Pumpkin3],
    },
    Spider: Boss {
        description: "MOTHER SPIDER\nSTEALS A PART",
        sprites: [Sprite::SpiderTop, Sprite::SpiderJaw, Sprite::SpiderLimb],
        health: 270, radius: 9, stages: [Kind::Spider1, Kind::Spider2, Kind::Spider3],
    },
    Kraken: Boss {
        description: "KRAKEN\nDROWNS THE LIGHT",
        sprites: [Sprite::KrakenTop, Sprite::KrakenJaw, Sprite::KrakenLimb],
        health: 750, radius: 12, stages: [Kind::Kraken1, Kind::Kraken2, Kind::Kraken3],
    },
    Dragon: Boss {
        description: "DRAGON\nRUSHES THE BEAT",
        sprites: [Sprite::DragonTop, Sprite::DragonJaw, Sprite::DragonLimb],
        health: 900, radius: 12, stages: [Kind::Dragon1, Kind::Dragon2, Kind::Dragon3],
    },

    Pumpkin1: BossStage {
        attack_beats: parse_beats("x...x..."), attacks: [Kind::Seeds, Kind::Bulbs],
        close_attack: Kind::Bulbs, ..BossStage::DEFAULT
    },
    Pumpkin2: BossStage {
        attack_beats: parse_beats("x...x..."), attacks: [Kind::Seeds, Kind::Bulbs],
        close_attack: Kind::Spikes, lunge_speed: 40, ..BossStage::DEFAULT
    },
    Pumpkin3: BossStage {
        attacks: [Kind::Halo, Kind::Bulbs], close_attack: Kind::Halo, lunge_speed: 40,
        ..BossStage::DEFAULT
    },
    Spider1: BossStage {
        speed: 14, attack_beats: parse_beats("x...x..."), attacks: [Kind::Webs, Kind::Brood],
        close_attack: Kind::Webs, lunge_speed: 76, ..BossStage::DEFAULT
    },
    Spider2: BossStage {
        movement: Movement::Flee, attacks: [Kind::Darts, Kind::Brood], close_attack: Kind::Webs,
        traits: &[Trait::StealsInstrument], ..BossStage::DEFAULT
    },
    Spider3: BossStage {
        speed: 21, attacks: [Kind::Webs, Kind::Brood], close_attack: Kind::Spikes, lunge_speed: 76,
        ..BossStage::DEFAULT
    },
    Kraken1: BossStage {
        speed: 14, attacks: [Kind::Whirl, Kind::Wave], close_attack: Kind::Spikes,
        ..BossStage::DEFAULT
    },
    Kraken2: BossStage {
        speed: 14, attacks: [Kind::Wave, Kind::Minion], close_attack: Kind::Whirl,
        traits: &[Trait::Darkens], lunge_speed: 60, ..BossStage::DEFAULT
    },
    Kraken3: BossStage {
        speed: 21, attack_beats: parse_beats("xx..xx.."), attacks: [Kind::Whirl, Kind::Wave],
        close_attack: Kind::Whirl, ..BossStage::DEFAULT
    },
    Dragon1: BossStage {
        speed: 14, attack_beats: parse_beats("xx.xx.x."), attacks: [Kind::Breath, Kind::Meteors],
        close_attack: Kind::Spikes, traits: &[Trait::Hastens], ..BossStage::DEFAULT
    },
    Dragon2: BossStage {
        speed: 14, attacks: [Kind::Halo, Kind::Meteors], close_attack: Kind::Halo, lunge_speed: 76,
        traits: &[Trait::Hastens], ..BossStage::DEFAULT
    },
    Dragon3: BossStage {
        speed: 14, attack_beats: parse_beats("xxx.xxx."), attacks: [Kind::Breath, Kind::Meteors],
        close_attack: Kind::Spikes, traits: &[Trait::Hastens], ..BossStage::DEFAULT
    },

    Bulbs: Projectile {
        speed: 30, lifetime_ticks: 50, count: 2, spread: 128, drop: Kind::Sprout,
        ..Projectile::DEFAULT
    },
    Seeds: Projectile { speed: 40, count: 7, spread: 20, ..Projectile::DEFAULT },
    Halo: Projectile { speed: 30, count: 14, spread: 18, ..Projectile::DEFAULT },
    Webs: Projectile {
        speed: 40, lifetime_ticks: 40, count: 5, spread: 50, drop: Kind::Scorch,
        ..Projectile::DEFAULT
    },
    Whirl: Projectile {
        speed: 30, lifetime_ticks: 120, count: 8, spread: 32, movement: Movement::Curl,
        ..Projectile::DEFAULT
    },
    Wave: Projectile { speed: 30, count: 5, spread: 9, ..Projectile::DEFAULT },
    Breath: Projectile { speed: 38, count: 5, spread: 9, ..Projectile::DEFAULT },
    Meteors: Projectile {
        radius: 4, speed: 30, lifetime_ticks: 50, drop: Kind::Spikes, ..Projectile::DEFAULT
    },
    Spore: Projectile { speed: 32, ..Projectile::DEFAULT },
    Spikes: Projectile { speed: 24, lifetime_ticks: 56, count: 8, spread: 32, ..Projectile::DEFAULT },
    Darts: Projectile { speed: 26, count: 3, spread: 22, ..Projectile::DEFAULT },
    Scorch: Projectile { radius: 3, style: RenderStyle::Sprite, ..Projectile::DEFAULT },

    Sprout: Summon(Monster {
        sprite: Sprite::Skull, health: 6, speed: 16, drop: Kind::Oil, ..Monster::DEFAULT
    }),
    Brood: Summon(Monster {
        sprite: Sprite::Blob, health: 6, radius: 3, speed: 22, count: 4, drop: Kind::Oil,
        ..Monster::DEFAULT
    }),
    Blob: Summon(Monster {
        sprite: Sprite::Blob, health: 6, radius: 3, speed: 22, count: 4, ..Monster::DEFAULT
    }),
    Minion: Summon(Monster {
        sprite: Sprite::Bat, health: 6, radius: 3, speed: 22, count: 4, movement: Movement::Flock,
        drop: Kind::Oil, ..Monster::DEFAULT
    }),

    /// Bursts from a dying boss on each step of the song.
    Firework: Shockwave {
        damage: 999, radius: 4, speed: 32, count: 8, knockback: 16, color: Color::YELLOW,
        light_radius: 0,
    },
    /// Clears the arena when its boss is gone.
    Finale: Shockwave {
        damage: 999, radius: 90, speed: 0, count: 1, knockback: 16, color: Color::ORANGE,
        light_radius: 100,
    },
    /// Clears the space around a hero who takes a card or lights a brazier.
    Shock: Shockwave {
        damage: 8, radius: 36, speed: 0, count: 1, knockback: 70, color: Color::YELLOW,
        light_radius: 32,
    },
    /// The same, around a hero who is hit or a boss that starts a new stage.
    Recoil: Shockwave {
        damage: 8, radius: 36, speed: 0, count: 1, knockback: 70, color: Color::HURT,
        light_radius: 32,
    },

    Ember: Pickup {
        description: "\nEMBERS FEED THE LANTERN", sprite: Sprite::Flame,
        value: 3, radius: 1, style: RenderStyle::Ring, color: Color::YELLOW, ..Pickup::DEFAULT
    },
    Oil: Pickup {
        value: 90, radius: 1, style: RenderStyle::Ring, color: Color::ORANGE, ..Pickup::DEFAULT
    },
    Heal: Pickup {
        description: "REST\n+# HEALTH", sprite: Sprite::Heart, value: 1, light_radius: 32,
        ..Pickup::DEFAULT
    },
    Coins: Pickup { sprite: Sprite::Coin, value: 3, count: 5, ..Pickup::DEFAULT },

    Brazier: Fixture {
        description: "FOLLOW THE ARROWS TO A BRAZIER\nYOUR LUTE FIGHTS FOR YOU",
        sprite: Sprite::Brazier, role: Role::Pickup, drop: Kind::Fire,
        traits: &[Trait::IsObjective], ..Fixture::DEFAULT
    },
    Chest: Fixture {
        sprite: Sprite::Chest, role: Role::Pickup, drop: Kind::Coins, minimap_color: Color::YELLOW,
        ..Fixture::DEFAULT
    },
    Stair: Fixture {
        description: "TAKE THE STAIR TO FLOOR #\nOR GO HOME",
        sprite: Sprite::Stair,
        dwell_ticks: 6, traits: &[Trait::IsObjective], ..Fixture::DEFAULT
    },
    Home: Fixture {
        description: "STAND STILL TO GO HOME\nWITH ALL # GOLD", sprite: Sprite::Home,
        dwell_ticks: 45, ..Fixture::DEFAULT
    },
    Shop: Fixture {
        sprite: Sprite::Shop,
        ..Fixture::DEFAULT
    },
    Codex: Fixture { sprite: Sprite::Codex, ..Fixture::DEFAULT },
    /// A lit brazier.
    Fire: Fixture {
        description: "\nBRAZIERS TO LIGHT: #", sprite: Sprite::Flame, role: Role::Inert,
        minimap_color: Color::ORANGE, light_radius: 64, ..Fixture::DEFAULT
    },

    /// Removes this many of the biome's monsters from the choice of packs.
    Swarm: Omen { description: "THE BATS ARE SWARMING\nBRAZIERS TO LIGHT: #", strength: 6 },
    /// Sets the minimum level of Tempo.
    Presto: Omen { description: "THE BEAT RUNS FAST\nBRAZIERS TO LIGHT: #", strength: 3 },

    RockBand: Band {
        description: "ROCK BAND", members: [Kind::Lute, Kind::Drum, Kind::Guitar, Kind::Bell],
    },
    StreetBand: Band {
        description: "STREET BAND", members: [Kind::Lute, Kind::Horn, Kind::Maracas, Kind::Guitar],
    },
    ChamberBand: Band {
        description: "CHAMBER BAND", members: [Kind::Lute, Kind::Keys, Kind::Violin, Kind::Maracas],
    },

    Sound: Setting { description: "SOUND", sprite: Sprite::Note },
    Crt: Setting { description: "CRT", sprite: Sprite::Eye },
    Shake: Setting { description: "SHAKE", sprite: Sprite::Maracas },
    Duet: Setting { description: "DUET: A COMPANION\nOR A FRIEND ON ARROWS OR PAD", sprite: Sprite::Partner },
    Delay: Setting { description: "BEAT DELAY\nFOR BLUETOOTH", sprite: Sprite::Tempo },

    // Each lesson has one hint for each `input::Device`, in that order.
    KeyboardWalk: Hint { description: "\nARROWS OR WASD TO WALK" },
    TouchWalk: Hint { description: "\nDRAG TO WALK" },
    MouseWalk: Hint { description: "\nHOLD THE MOUSE OR WASD TO WALK" },
    GamepadWalk: Hint { description: "\nSTICK TO WALK" },
    KeyboardDash: Hint { description: "PRESS SPACE AS THE RING CLOSES\nTO DASH ON THE BEAT" },
    TouchDash: Hint { description: "TAP AS THE RING CLOSES\nTO DASH ON THE BEAT" },
    MouseDash: Hint { description: "RIGHT CLICK AS THE RING CLOSES\nTO DASH ON THE BEAT" },
    GamepadDash: Hint { description: "PRESS A AS THE RING CLOSES\nTO DASH ON THE BEAT" },
    NextStage: Hint { description: "\nSTAGE #!" },

    NewRun: MenuRow { description: "NEW RUN", sprite: Sprite::Stair, number: 0 },
    Back: MenuRow { description: "BACK", sprite: Sprite::Hero, number: 0 },
    Purse: MenuRow { description: "PURSE\n+# GOLD", sprite: Sprite::Coin, number: 20 },
    Keep: MenuRow { description: "KEEP YOUR RELIC\n+# GOLD", sprite: Sprite::Coin, number: 20 },
}
