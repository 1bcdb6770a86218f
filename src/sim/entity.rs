//! Everything on a floor except the heroes, in one packed pool.

use super::quadtree::CAPACITY;
use super::{Group, Kind, Role};
use crate::point::Point;
use bytemuck::Zeroable;
use core::hash::{Hash, Hasher};
use core::ops::{Index, IndexMut};

/// Ticks for which a dead or expiring entity fades out.
pub const DISSOLVE_TICKS: i32 = 12;
/// Ticks for which a monster that has left the rock is still harmless.
pub const EMERGE_TICKS: i32 = 20;
/// Ticks for which a hit is displayed on its victim.
pub const DAMAGE_DISPLAY_TICKS: i32 = 24;

#[derive(Clone, Copy, Debug, Hash, Zeroable)]
#[repr(C)]
pub struct Entity {
    pub kind: Kind,
    /// The instrument, monster or boss that it is, or that it came from.
    pub owner: Kind,
    pub is_asleep: bool,
    /// Whether it is within the lantern's radius and line of sight.
    pub is_lit: bool,
    pub is_elite: bool,
    /// Whether it attacks on the next beat.
    pub is_winding_up: bool,
    pub position: Point,
    /// World units per tick. Constant in flight, and damped for everything else.
    pub velocity: Point,
    /// The direction in which a monster walks and attacks.
    pub heading: Point,
    /// The velocity that its next attack adds.
    pub lunge: Point,
    /// Where it spawned, or where a chain last hit. Rays are drawn from here.
    pub origin: Point,
    pub health: i32,
    pub max_health: i32,
    /// What a strike takes from a monster's health.
    pub damage: i32,
    /// The floor that an exit leads to, where 0 is camp.
    pub destination_depth: i32,
    /// Monsters that a strike has hit.
    pub hit_count: i32,
    /// Ticks until removal. Negative for entities without a timeout.
    pub remaining_ticks: i32,
    /// A random offset into its attack pattern and its animation, in `0..TURN`.
    pub phase: i32,
    /// Living monsters nearby, including itself.
    pub neighbor_count: i32,
    /// The [`Self::note_bit`] of each note that has already hit it.
    pub hit_mask: i64,
    /// One bit that the strikes of a note share. It is reused once they are all gone.
    pub note_bit: i64,
    /// Counts down from [`EMERGE_TICKS`] to 0 after it has left the rock.
    pub emerge_ticks: i32,
    pub last_damage: i32,
    /// Counts down from [`DAMAGE_DISPLAY_TICKS`] after a hit.
    pub damage_ticks: i32,
}

impl Entity {
    pub fn is_living_monster(&self) -> bool {
        self.kind.get_role() == Role::Monster && self.remaining_ticks < 0
    }

    /// Whether single-target instruments prefer it, and knockback does not move it.
    pub fn is_leader(&self) -> bool {
        self.is_elite || self.kind.is_in(Group::Boss)
    }
}

/// The live entities, oldest first. An index is valid until the next [`Self::remove_dead`].
#[derive(Clone, Copy, Zeroable)]
#[repr(C)]
pub struct EntityPool {
    count: usize,
    slots: [Entity; CAPACITY],
}

impl EntityPool {
    pub fn get_count(&self) -> usize {
        self.count
    }

    pub fn iter(&self) -> impl Iterator<Item = &Entity> {
        (0..self.count).map(|index| &self[index])
    }

    /// The last slot is never live: it absorbs writes to entities that do not fit.
    pub fn is_full(&self) -> bool {
        self.count == CAPACITY - 1
    }

    /// Appends a zeroed entity. In a full pool the entity is discarded.
    pub fn allocate_entity(&mut self) -> &mut Entity {
        let index = self.count;
        self.count += usize::from(!self.is_full());
        self[index] = Entity::zeroed();
        &mut self[index]
    }

    pub fn clear(&mut self) {
        self.count = 0;
    }

    /// Removes the entities whose timeout has expired, and preserves the order of the rest.
    /// Returns the union of the [`Entity::note_bit`]s from before the removal.
    pub fn remove_dead(&mut self) -> i64 {
        let (mut live_count, mut note_mask) = (0, 0);
        for index in 0..self.count {
            note_mask |= self[index].note_bit;
            self[live_count] = self[index];
            live_count += usize::from(self[live_count].remaining_ticks != 0);
        }
        self.count = live_count;
        note_mask
    }

    #[cfg(feature = "netplay")]
    pub(super) fn copy_live_state(&mut self, source: &Self) {
        self.count = source.count;
        self.slots[..source.count].copy_from_slice(&source.slots[..source.count]);
    }
}

impl Index<usize> for EntityPool {
    type Output = Entity;
    fn index(&self, index: usize) -> &Entity {
        &self.slots[index]
    }
}

impl IndexMut<usize> for EntityPool {
    fn index_mut(&mut self, index: usize) -> &mut Entity {
        &mut self.slots[index]
    }
}

impl Hash for EntityPool {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.slots[..self.count].hash(hasher);
    }
}
