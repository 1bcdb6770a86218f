//! The four biomes of the descent.

use super::Kind::{self, *};
use crate::audio::Song;
use crate::glyphs::{Color, Sprite};

pub const LAST_FLOOR: i32 = 13;
/// The last of them has the boss. The last biome has one floor more.
pub const FLOORS_PER_BIOME: i32 = 3;
pub const LAST_BIOME_INDEX: i32 = BIOMES.len() as i32 - 1;

pub struct Biome {
    /// Packs are drawn from these. Floors 1, 4, 7 and so on use only the first four.
    pub monsters: [Kind; 6],
    pub boss: Kind,
    pub song: Song,
    /// Every second room has one, and the last is between the exits.
    pub brazier_count: u8,
    /// The squared radius of a room, in tiles.
    pub room_size: u8,
    /// The exclusive bound of the random amount added to the size of a room or a passage.
    pub size_variation: u8,
    /// A tile is a pillar if its offsets from the room's center have this absolute product.
    pub pillar_product: u8,
    pub ground: Sprite,
    pub wall: Sprite,
    /// Stands at the foot of a wall.
    pub prop: Sprite,
    /// Lies flat on the ground.
    pub litter: Sprite,
    pub weather_color: Color,
    /// The downward speed of weather particles, in eighths of a pixel per tick.
    pub weather_speed: i8,
}

/// No two offsets within a room have this product.
const NO_PILLARS: u8 = 11;

pub static BIOMES: [Biome; 4] = [
    Biome {
        monsters: [Bat, Skull, Bat, Skull, Ghost, Ghost],
        boss: Pumpkin,
        song: Song::Graves,
        brazier_count: 3,
        room_size: 14,
        size_variation: 0,
        pillar_product: NO_PILLARS,
        ground: Sprite::GravesGround,
        wall: Sprite::GravesWall,
        prop: Sprite::GravesProp,
        litter: Sprite::GravesLitter,
        weather_color: Color::GREY,
        weather_speed: 20,
    },
    Biome {
        monsters: [Bat, Frog, Bat, Shroom, Slime, Slime],
        boss: Spider,
        song: Song::Caves,
        brazier_count: 2,
        room_size: 9,
        size_variation: 9,
        pillar_product: NO_PILLARS,
        ground: Sprite::CavesGround,
        wall: Sprite::CavesWall,
        prop: Sprite::CavesProp,
        litter: Sprite::CavesLitter,
        weather_color: Color::GREEN,
        weather_speed: 1,
    },
    Biome {
        monsters: [Bat, Crab, Moth, Ghost, Puffer, Puffer],
        boss: Kraken,
        song: Song::Deep,
        brazier_count: 2,
        room_size: 24,
        size_variation: 0,
        pillar_product: 4,
        ground: Sprite::DeepGround,
        wall: Sprite::DeepWall,
        prop: Sprite::DeepProp,
        litter: Sprite::DeepLitter,
        weather_color: Color::SILVER,
        weather_speed: -2,
    },
    Biome {
        monsters: [Bat, Imp, Bat, Snail, Moth, Eye],
        boss: Dragon,
        song: Song::Forge,
        brazier_count: 2,
        room_size: 20,
        size_variation: 4,
        pillar_product: 9,
        ground: Sprite::ForgeGround,
        wall: Sprite::ForgeWall,
        prop: Sprite::ForgeProp,
        litter: Sprite::ForgeLitter,
        weather_color: Color::ORANGE,
        weather_speed: -5,
    },
];
