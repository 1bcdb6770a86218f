//! The behaviors that a definition can select.

use bytemuck::{CheckedBitPattern, NoUninit};

/// What an entity does on contact.
#[derive(Clone, Copy, Debug, PartialEq, Eq, CheckedBitPattern, NoUninit)]
#[repr(u8)]
pub enum Role {
    /// Nothing: a charm, a menu row or scenery.
    Inert,
    /// Damages monsters.
    Strike,
    /// Damages the hero.
    Projectile,
    /// Damages the hero, and takes damage from strikes.
    Monster,
    /// Is collected by the hero.
    Pickup,
    /// Activates while the hero stands on it.
    Fixture,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, CheckedBitPattern, NoUninit)]
#[repr(u8)]
pub enum Movement {
    /// A monster takes the shortest path to the hero. A projectile flies until it hits a wall.
    Straight,
    /// Weaves from side to side, out of phase with the rest of its pack.
    Flock,
    /// Ignores walls.
    Drift,
    /// Retreats from a nearby hero.
    Flee,
    /// Winds up only near the hero, and dies when it attacks.
    Fuse,
    /// Flies in a curve.
    Curl,
    /// Circles the nearest hero.
    Orbit,
    /// Redirects from each victim to the nearest monster that it has not hit.
    Chain,
    /// Spawns on its target.
    Drop,
}

/// How to choose among the monsters in range.
#[derive(Clone, Copy, Debug, PartialEq, Eq, CheckedBitPattern, NoUninit)]
#[repr(u8)]
pub enum Targeting {
    /// The nearest lit boss or elite, or else the nearest lit monster.
    Leader,
    /// The lit monster with the most neighbors, or the nearest if no three are together.
    Crowd,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, CheckedBitPattern, NoUninit)]
#[repr(u8)]
pub enum RenderStyle {
    Sprite,
    /// A musical note in the kind's color.
    Note,
    /// A circle of the kind's radius.
    Ring,
    /// A line from the entity's origin.
    Ray,
}

/// An independent flag. Each discriminant is a bit of the traits column.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
// As wide as the column, so that a ninth trait does not compile.
#[repr(u8)]
pub enum Trait {
    /// Contact drains the lantern, and does no damage.
    DrainsFuel = 1 << 0,
    /// Gains one unit of speed for each hunter spawned on the floor.
    GainsSpeed = 1 << 1,
    /// The path markers lead to the oldest entity with this trait.
    IsObjective = 1 << 2,
    /// A charm that the stall sells.
    IsUpgradable = 1 << 3,
    /// Chests offer it.
    IsRelic = 1 << 4,
    /// A boss stage that silences the hero's second instrument.
    StealsInstrument = 1 << 5,
    /// A boss stage that reduces the lantern to its minimum radius.
    Darkens = 1 << 6,
    /// A boss stage that sets a minimum tempo of two levels per stage.
    Hastens = 1 << 7,
}
