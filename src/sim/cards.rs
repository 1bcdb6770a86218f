//! The offers of a level-up and a chest, and the effect of selecting one.

use super::content::Trait;
use super::events::emit_event;
use super::systems::pickups::collect_item;
use super::{
    FLOORS_PER_BIOME, FloorState, Game, Group, Kind, MAX_BAND_SIZE, MAX_LEVEL, Progress, Relic,
};
use crate::audio::Effect;

const CARD_COUNT: i32 = 3;
/// Rejection sampling with this many draws finds every eligible item with near certainty.
const DRAW_COUNT: i32 = 256;
const _: () = assert!(
    Group::Charm.get_range().end <= i32::BITS as i32,
    "the mask of dealt cards has one bit for each instrument, evolution, rule relic and charm"
);

impl Game {
    /// The number of instruments that the hero can carry: two, and one more per boss defeated.
    pub fn get_band_capacity(&self) -> i32 {
        let cleared_depth = self.progress.run.depth - self.floor.remaining_objectives.min(1);
        (2 + cleared_depth / FLOORS_PER_BIOME).min(MAX_BAND_SIZE)
    }
}

/// Offers three distinct items that can gain a level, padded with gold and health.
/// A chest offers gold as its first row, and two relics.
pub fn deal_cards(game: &mut Game) {
    let mut free_slot_count = game.get_band_capacity();
    let Game { floor, progress, menu, .. } = game;
    for instrument in Group::Instrument.iter_kinds() {
        free_slot_count -= progress.run.levels.get(instrument).min(1);
    }
    let is_chest = progress.chest_rarity > 0;
    if is_chest {
        menu.push_row(if progress.run.relic.rarity > 0 { Kind::Keep } else { Kind::Purse });
    }
    let mut dealt_mask = 0;
    // The first draws visit each evolution in turn, so that one that is due is always offered.
    for draw_index in Group::Evolution.get_range().start..DRAW_COUNT {
        // While the band has a free slot every card is an instrument, so that no run is left with the
        // lute alone.
        let is_instrument_draw = free_slot_count > 0 && draw_index < DRAW_COUNT / 2;
        let end = if is_instrument_draw {
            Group::Evolution.get_range().end
        } else {
            Group::Charm.get_range().end
        };
        let kind = Kind::from_index(if draw_index < Group::Evolution.get_range().end {
            draw_index
        } else {
            floor.random.next_below(end)
        });
        let level = progress.run.levels.get(kind);
        let is_eligible = if is_chest {
            kind.has_trait(Trait::IsRelic)
        } else if kind.is_in(Group::Evolution) {
            level == MAX_LEVEL && progress.get_effective_level(kind.get_required_charm()) > 0
        } else {
            level < MAX_LEVEL
                && (level > 0
                    || kind.is_in(Group::Charm)
                    || kind.is_in(Group::Instrument) && free_slot_count > 0)
        };
        let bit = 1 << kind as i32;
        if is_eligible && dealt_mask & bit == 0 {
            dealt_mask |= bit;
            menu.push_row(kind);
        }
    }
    menu.push_row(Kind::Purse);
    menu.push_row(Kind::Heal);
    menu.row_count = menu.row_count.min(CARD_COUNT);
}

pub fn take_card(floor: &mut FloorState, progress: &mut Progress, card: Kind) {
    emit_event!(Card { kind: card });
    if progress.chest_rarity > 0 && card.has_trait(Trait::IsRelic) {
        progress.run.relic = Relic::new(card, progress.chest_rarity);
        // Healing also clamps health, in case the replaced relic was a Heart.
        collect_item(floor, progress, Kind::Heal);
    } else {
        collect_item(floor, progress, card);
    }
    if card.is_in(Group::Evolution) {
        floor.show_notification(card, 0);
        floor.start_screen_shake(Effect::Fanfare);
    }
    progress.chest_rarity = 0;
    progress.save.discovered.set(card, 1);
}
