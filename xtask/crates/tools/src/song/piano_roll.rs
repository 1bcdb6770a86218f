//! Draws a recording as a piano roll, in the game's palette and font.

use super::recording::{Recording, Settings};
use thirteen_below::devtools::image::IndexedImage;
use thirteen_below::glyphs::Color;
use thirteen_below_music::{Role, Score, pitch};

/// The width of a step and the height of a semitone, in pixels.
const CELL_SIZE: usize = 7;
const MARGIN: usize = 44;
const TEXT_SCALE: usize = 2;
/// The width of a timbre's name in the legend, in steps.
const LEGEND_ENTRY_STEPS: usize = 14;

/// Time increases to the right and pitch upwards. The pitches of each chord are shaded.
pub fn draw_piano_roll(score: &Score, settings: &Settings, recording: &Recording) -> IndexedImage {
    let song = &score.songs[settings.song];
    let pitches = recording.notes.iter().map(|(_, note)| note.pitch);
    let (min_pitch, max_pitch) = (pitches.clone().fold(60, i32::min), pitches.fold(72, i32::max));
    let mut timbres: Vec<_> = recording.notes.iter().map(|(_, note)| note.timbre).collect();
    timbres.sort_unstable();
    timbres.dedup();

    let get_x = |step: usize| MARGIN + step * CELL_SIZE;
    let get_y = |pitch: i32| MARGIN + (max_pitch - pitch) as usize * CELL_SIZE;
    let step_count = settings.bar_count as usize * 16;
    let width = get_x(step_count.max(LEGEND_ENTRY_STEPS * timbres.len())) + MARGIN;
    let mut image = IndexedImage::new(width, get_y(min_pitch) + MARGIN);
    let [shade, rule, label, white, green] =
        [Color::NIGHT, Color::SLATE, Color::GREY, Color::WHITE, Color::GREEN]
            .map(|color| color.get_index() as u8);

    for step in 0..step_count {
        let (x, chord) = (get_x(step), song.get_held_cell(Role::Chords, step));
        for pitch in (min_pitch..=max_pitch).filter(|&note| pitch::is_in_chord(note, chord)) {
            image.fill_rect(x, get_y(pitch), CELL_SIZE, CELL_SIZE, shade);
        }
        if step % 16 == 0 {
            image.fill_rect(x - 1, MARGIN, 1, get_y(min_pitch - 1) - MARGIN, rule);
            let bar_number = (step / 16 + 1).to_string();
            image.draw_text(x, get_y(min_pitch - 2), &bar_number, TEXT_SCALE, label);
        }
        if step == 0 || chord != song.get_held_cell(Role::Chords, step - 1) {
            // The font has only capitals, so a minor chord takes the jazz notation.
            let name = pitch::format_chord(chord).replace('m', "-");
            image.draw_text(x, MARGIN - 14, &name, TEXT_SCALE, white);
        }
    }
    for octave in (min_pitch..=max_pitch).filter(|note| note % 12 == 0) {
        image.draw_text(12, get_y(octave) - 2, &pitch::format_note(octave), TEXT_SCALE, label);
    }

    let steps_per_minute =
        i32::from(song.tempo) * 4 * (100 + 6 * settings.playback.tempo_level) / 100;
    // In reverse, so that the instruments are drawn over the backing.
    for (index, &timbre) in timbres.iter().enumerate().rev() {
        let color = green - (index % usize::from(green - rule)) as u8;
        let name = &score.timbres[timbre as usize].name;
        image.draw_text(get_x(LEGEND_ENTRY_STEPS * index), 8, name, TEXT_SCALE, color);
        let track = song.tracks.iter().rfind(|track| track.timbre == timbre as usize);
        let tie_steps = track.map_or(0, |track| 1 << track.division);
        for (step, note) in recording.notes.iter().filter(|(_, note)| note.timbre == timbre) {
            let delay = (note.delay * steps_per_minute) as usize * CELL_SIZE / (64 * 60);
            let (x, y) = (get_x(*step as usize) + delay, get_y(note.pitch));
            let length = (note.tie_count as usize * tie_steps + 1) * CELL_SIZE - 1;
            image.fill_rect(x, y, length.min(width - x), CELL_SIZE - 1, color);
        }
    }
    image
}
