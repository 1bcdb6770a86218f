//! The song as the rules see it: the current step, the band's notes and the beat as it is heard.

use crate::audio::{STEP_SHIFT, Tracker};
use crate::sim::content::Trait;
use crate::sim::{FloorState, Group, Kind, Progress};
use bytemuck::Zeroable;

#[derive(Clone, Copy, Hash, Zeroable)]
#[repr(C)]
pub struct Rhythm {
    /// The index of the current sixteenth note.
    pub step: i32,
    /// Whether that step began on this tick.
    pub is_step_start: bool,
    /// Ticks since the nearest beat that the player hears. Negative before that beat.
    pub beat_offset: i32,
    /// The heard song position in 32nds of a beat, which is about one per tick. It drives animation.
    pub animation_time: i32,
    /// The [bit](Kind::get_bit) of each instrument that has a note on the current step.
    pub note_mask: i32,
    /// The same for the previous step.
    pub previous_note_mask: i32,
    /// The bit of each instrument that the hero has, except a stolen one.
    pub band_mask: i32,
    /// The [bit](Kind::get_bit) of the instrument that a boss holds, if any.
    pub stolen_mask: i32,
}

impl Rhythm {
    pub fn get_stolen_instrument(&self) -> Option<Kind> {
        (self.stolen_mask != 0)
            .then(|| Group::Instrument.get_kind(self.stolen_mask.trailing_zeros() as i32))
    }

    /// The index of the quarter note that begins on this tick, if any.
    pub fn get_starting_beat(&self) -> Option<i32> {
        (self.is_step_start && self.step % 4 == 0).then_some(self.step / 4)
    }
}

/// Records the tracker's position. The player hears each note `latency_ticks` after its tick.
pub fn update_rhythm(
    rhythm: &mut Rhythm,
    tracker: &Tracker,
    is_step_start: bool,
    latency_ticks: i32,
) {
    rhythm.step = tracker.get_step();
    rhythm.is_step_start = is_step_start;
    rhythm.beat_offset = get_beat_offset(tracker, latency_ticks);
    rhythm.animation_time = get_heard_position(tracker, latency_ticks) >> 11;
}

/// Ticks since the nearest beat, as heard `latency_ticks` late. Negative before that beat.
pub fn get_beat_offset(tracker: &Tracker, latency_ticks: i32) -> i32 {
    // A beat is 2^16 position units, so the low half is the signed distance to the nearest one.
    const _: () = assert!(4 << STEP_SHIFT == 1 << i16::BITS, "a beat must span the range of i16");
    // The tracker has no speed until the game's first tick.
    i32::from(get_heard_position(tracker, latency_ticks) as i16) / tracker.speed.max(1)
}

/// The position wraps after about four hours, at the end of a bar.
fn get_heard_position(tracker: &Tracker, latency_ticks: i32) -> i32 {
    tracker.position.wrapping_sub(latency_ticks * tracker.speed)
}

/// Plays each instrument's note for the step that just began. The instrument of `auditioned_card`
/// plays one level higher, so that a card is heard before it is taken.
pub fn play_notes(
    floor: &mut FloorState,
    tracker: &mut Tracker,
    progress: &Progress,
    auditioned_card: Kind,
) {
    let rhythm = &mut floor.rhythm;
    rhythm.previous_note_mask = core::mem::take(&mut rhythm.note_mask);
    rhythm.band_mask = 0;
    rhythm.stolen_mask = 0;
    let mut owned_count = 0;
    for instrument in Group::Instrument.iter_kinds() {
        let is_auditioned = instrument.get_save_slot() == auditioned_card.get_save_slot();
        let level = progress.get_effective_level(instrument) + i32::from(is_auditioned);
        if level == 0 {
            continue;
        }
        owned_count += 1;
        if owned_count == 2 && floor.boss_script.has_trait(Trait::StealsInstrument) {
            rhythm.stolen_mask = instrument.get_bit();
        } else {
            rhythm.band_mask |= instrument.get_bit();
            if tracker.play_part(instrument.get_part(), level) {
                rhythm.note_mask |= instrument.get_bit();
            }
        }
    }
}
