//! A hidden command that gives the browser and native tests reference data from the core, as JSON.

use anyhow::Result;
use serde_json::{Map, Value, json};
use std::mem::offset_of;
use std::path::PathBuf;
use thirteen_below::audio::Synth;
use thirteen_below::console::Console;
use thirteen_below::devtools::bot::Bot;
use thirteen_below::input::{Button, Input, MAX_DEFLECTION, TICKS_PER_SECOND, button};
use thirteen_below::point::Point;
use thirteen_below::render::PAUSE_BUTTON_CENTER;
use thirteen_below::sim::{
    FloorState, Game, HURT_TICKS, Hero, Kind, LIST_BOTTOM, ROW_HEIGHT, Save, Screen,
};

/// What `shell.js` passes when the browser reports no output latency.
pub const PAGE_LATENCY_TICKS: i32 = 4;
const SAMPLE_RATE: u32 = 48_000;
/// A part of a script ends with the first new picture after this many frames, or on another screen.
const PART_FRAMES: usize = 300;

#[derive(clap::Subcommand)]
pub enum Query {
    /// Field offsets: in the wasm's memory, in bytes from the save, and in the save, in words.
    /// Also the positions of the controls in the picture
    Layout,
    /// The words of a save from the next version of the game
    LaterSave,
    /// A rich save at camp, and the position of the fixture that opens each menu there
    Camp,
    /// The bot's play as a gamepad's frames, in parts, each with its final picture digest and save
    Script {
        #[arg(long)]
        seed: u32,
        #[arg(long)]
        minutes: f64,
        #[arg(long, default_value_t = 1)]
        ticks_per_frame: u32,
        /// Write the audio here, frame by frame, as mono 32-bit floats at 48 kHz
        #[arg(long)]
        sound: Option<PathBuf>,
    },
}

pub fn run(query: &Query) -> Result<()> {
    let response = match *query {
        Query::Layout => get_layout(),
        Query::Camp => get_camp(),
        Query::LaterSave => {
            let mut save: Save = bytemuck::zeroed();
            save.banked_gold = 13;
            save.update_checksum();
            save.version += 1;
            get_save_words(&save)
        }
        Query::Script { seed, minutes, ticks_per_frame, ref sound } => {
            let mut samples = Vec::new();
            let parts = record_script(
                seed,
                minutes,
                ticks_per_frame,
                sound.is_some().then_some(&mut samples),
            );
            if let Some(path) = sound {
                fs_err::write(path, bytemuck::cast_slice::<f32, u8>(&samples))?;
            }
            parts
        }
    };
    println!("{response}");
    Ok(())
}

/// No pointer-sized field shifts these relative to the save, so their offsets are the same in wasm.
fn get_layout() -> Value {
    assert_eq!(
        align_of::<Hero>(),
        4,
        "a `usize` in `Hero` makes its offsets differ from the wasm's"
    );
    use Screen::{Bands, Cards, Codex, Dead, Pause, Play, Shop, Title, Won};
    let screens = [Play, Title, Dead, Won, Cards, Bands, Pause, Shop, Codex];
    let screen_names: Map<_, _> = (screens.into_iter())
        .map(|screen| ((screen as u8).to_string(), format!("{screen:?}").into()))
        .collect();
    let floor = offset_of!(Game, floor);
    let fields = [
        ("screen", offset_of!(Game, screen)),
        ("screenAge", offset_of!(Game, screen_age)),
        ("cursor", offset_of!(Game, menu.cursor)),
        ("rowCount", offset_of!(Game, menu.row_count)),
        ("songPosition", offset_of!(Game, tracker.position)),
        ("levels", offset_of!(Game, progress.run.levels)),
        ("health", offset_of!(Game, progress.run.health)),
        ("experience", offset_of!(Game, progress.run.experience)),
        ("position", floor + offset_of!(FloorState, hero.position)),
        ("velocity", floor + offset_of!(FloorState, hero.velocity)),
        ("dashTicks", floor + offset_of!(FloorState, hero.dash_ticks)),
        ("burstTicks", floor + offset_of!(FloorState, hero.burst_ticks)),
        ("cooldownTicks", floor + offset_of!(FloorState, hero.cooldown_ticks)),
        ("partnerCooldownTicks", floor + offset_of!(FloorState, partner.cooldown_ticks)),
        ("streakTicks", floor + offset_of!(FloorState, streak_ticks)),
        ("hurtTicks", floor + offset_of!(FloorState, hurt_ticks)),
    ];
    let save_offset = offset_of!(Game, progress.save) as isize;
    let field_offsets: Map<_, _> = (fields.into_iter())
        .map(|(name, offset)| (name.into(), (offset as isize - save_offset).into()))
        .collect();
    json!({
        "screens": screen_names,
        "fields": field_offsets,
        "words": {
            "soundDisabled": offset_of!(Save, sound_disabled) / 4,
            "crtDisabled": offset_of!(Save, crt_disabled) / 4,
            "shakeDisabled": offset_of!(Save, shake_disabled) / 4,
            "duetEnabled": offset_of!(Save, duet_enabled) / 4,
            "bankedGold": offset_of!(Save, banked_gold) / 4,
            "depth": offset_of!(Save, run.depth) / 4,
        },
        "hurtTicks": HURT_TICKS,
        "pauseButton": [PAUSE_BUTTON_CENTER.x(), PAUSE_BUTTON_CENTER.y()],
        "pauseRows": get_pause_row_names(),
        "rowHeight": ROW_HEIGHT,
        "listBottom": LIST_BOTTOM,
    })
}

fn get_pause_row_names() -> Vec<String> {
    let mut game: Box<Game> = bytemuck::zeroed_box();
    game.enter_floor(0);
    game.update(Input { button: Button::Pause, ..bytemuck::zeroed() });
    (0..game.menu.row_count).map(|index| format!("{:?}", game.menu.get_row(index))).collect()
}

fn get_camp() -> Value {
    let mut game: Box<Game> = bytemuck::zeroed_box();
    game.start(0, false);
    let save = &mut game.progress.save;
    (save.banked_gold, save.best_depth, save.unlocked_stair_count) = (1_000_000, 4, 1);
    save.discovered.0.fill(1);
    game.enter_floor(0);
    game.progress.save.update_checksum();
    let get_position = |kind| {
        let fixture = game.floor.entities.iter().filter(|entity| entity.kind == kind).last();
        fixture.expect("camp has every fixture").position.to_bits()
    };
    json!({
        "save": get_save_words(&game.progress.save),
        "positions": {
            "Shop": get_position(Kind::Shop),
            "Codex": get_position(Kind::Codex),
            "Bands": get_position(Kind::Stair),
        },
    })
}

fn get_save_words(save: &Save) -> Value {
    bytemuck::cast_slice::<u8, i32>(bytemuck::bytes_of(save)).into()
}

fn record_script(
    seed: u32,
    minutes: f64,
    ticks_per_frame: u32,
    mut sound: Option<&mut Vec<f32>>,
) -> Value {
    let mut console: Box<Console> = bytemuck::zeroed_box();
    let mut synth: Box<Synth> = bytemuck::zeroed_box();
    let mut bot = Bot::default();
    console.game.start(seed, false);
    console.controls.pending_input.latency_ticks = PAGE_LATENCY_TICKS;

    let (mut parts, mut frames) = (Vec::new(), Vec::new());
    let (mut steer, mut confirm_pressed) = (Point::ZERO, false);
    let frame_count = (minutes * 60. * f64::from(TICKS_PER_SECOND / ticks_per_frame)) as u32;
    let mut part_screen = console.game.screen;
    for frame in 1.. {
        // In the middle of a tick, so that the browser's rounding to milliseconds changes nothing.
        let now = (f64::from(frame * ticks_per_frame) + 0.5) * 1000. / f64::from(TICKS_PER_SECOND);
        console.controls.stick = Point::new(
            steer.x().clamp(-MAX_DEFLECTION, MAX_DEFLECTION),
            steer.y().clamp(-MAX_DEFLECTION, MAX_DEFLECTION),
        );
        console
            .controls
            .set_buttons(button::PAD, if confirm_pressed { button::PAD_SOUTH } else { 0 });
        let stick = console.controls.stick;
        frames.push(json!([now, stick.x(), stick.y(), confirm_pressed.then_some(0)]));

        let was_held = std::mem::take(&mut confirm_pressed);
        let needs_redraw = console.run_due_ticks(now as u32, |game, input| {
            game.update(input);
            let next = bot.next_input(game);
            steer = next.steer;
            confirm_pressed |=
                (next.button == Button::Confirm || next.action_mask != 0) && !was_held;
        });
        if let Some(sound) = &mut sound {
            let start = sound.len();
            sound.resize(start + (SAMPLE_RATE / TICKS_PER_SECOND * ticks_per_frame) as usize, 0.);
            synth.render(&console.game.tracker, &mut sound[start..], SAMPLE_RATE as i32);
        }

        // While a hit freezes the picture, the page shows an earlier state than the game's.
        let is_last = frame >= frame_count;
        let ends_part = frames.len() >= PART_FRAMES || console.game.screen != part_screen;
        if needs_redraw && (ends_part || frame == 1 || is_last) {
            part_screen = console.game.screen;
            console.canvas.draw_frame(&console.game);
            let pixels = console.canvas.rgba.iter();
            parts.push(json!({
                "frames": std::mem::take(&mut frames),
                "digest": pixels.fold(0_u32, |sum, pixel| sum.wrapping_mul(31).wrapping_add(*pixel)),
                "save": get_save_words(&console.game.progress.save),
            }));
            if is_last {
                break;
            }
        }
    }
    parts.into()
}
