//! `cargo xtask replay`: plays a recorded game headless, natively and in the entry's wasm.

use crate::ledger::{Ledger, Origin};
use crate::run_result::RunTracker;
use crate::wasm::WasmModules;
use anyhow::{Context, Result, ensure};
use bytemuck::Zeroable;
use serde_json::{Value, json};
use std::path::{Path, PathBuf};
use thirteen_below::devtools::bot::Bot;
use thirteen_below::devtools::replay::{
    CHECKSUM_INTERVAL, InitialState, Mismatch, Playback, Recorder, Replay, format_duration,
};
use thirteen_below::input::{DEAD_ZONE, Input};
use thirteen_below::point::Point;
use thirteen_below::sim::{Game, Save, Screen, TICKS_PER_SECOND};

const MAX_BOT_TICKS: i32 = 2 * 60 * 60 * TICKS_PER_SECOND;

/// Plays a replay on the native core and on the entry's wasm, and fails at the first checksum that
/// differs from the recorded one
#[derive(clap::Args)]
pub struct Options {
    /// A file from `thirteen-below --record`
    file: PathBuf,
    /// First create FILE: the bot plays a new save from this seed until it wins, for 2 hours at most
    #[arg(long, value_name = "SEED")]
    bot: Option<u32>,
    /// Append its runs to this SQLite database, which is created if it is missing
    #[arg(long, value_name = "DATABASE", num_args = 0..=1, default_missing_value = "runs.sqlite")]
    ledger: Option<PathBuf>,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
}

pub fn verify_replay(options: &Options) -> Result<()> {
    let path = &options.file;
    let mut game: Box<Game> = bytemuck::zeroed_box();
    if let Some(seed) = options.bot {
        record_bot(path, seed, &mut game)
            .with_context(|| format!("cannot record to {}", path.display()))?;
    }
    let mut playback = Playback::new(Replay::open(path)?, &mut game);
    let mut ledger = options.ledger.as_deref().map(Ledger::open).transpose()?;
    let mut tracker = RunTracker::new(playback.replay.initial_state.seed);
    let native_mismatch = (0..playback.replay.inputs.len()).find_map(|_| {
        playback.play_tick(&mut game, |game, input| tracker.update_game(game, input)).err()
    });
    let replay = &playback.replay;
    let wasm_mismatch = find_wasm_mismatch(replay)?;

    let (tick_count, checksum_count) = (replay.inputs.len(), replay.checksums.len());
    let (screen, depth) = (format!("{:?}", game.screen), game.progress.run.depth);
    if options.json {
        let report = json!({
            "ticks": tick_count,
            "checksums": checksum_count,
            "finished": replay.finished,
            "screen": screen,
            "depth": depth,
            "native_mismatch": native_mismatch.map(convert_mismatch_to_json),
            "wasm_mismatch": wasm_mismatch.map(convert_mismatch_to_json),
        });
        println!("{report}");
    } else {
        let suffix = if replay.finished { "" } else { ", from an interrupted recording" };
        let duration = format_duration(tick_count);
        println!("{}: {tick_count} ticks ({duration}){suffix}", path.display());
        println!("played up to floor {depth}, at the screen {screen}");
        for (target, mismatch) in [("native", native_mismatch), ("wasm", wasm_mismatch)] {
            match mismatch {
                Some(mismatch) => println!("{target}: {mismatch}"),
                None => println!("{target}: all {checksum_count} checksums match"),
            }
        }
    }
    let matches = native_mismatch.or(wasm_mismatch).is_none();
    ensure!(matches, "{}: the game diverges from the recording", path.display());
    ledger.as_mut().map_or(Ok(()), |ledger| ledger.append_runs(Origin::Replay(path), &tracker.runs))
}

fn record_bot(path: &Path, seed: u32, game: &mut Game) -> Result<()> {
    let initial_state = InitialState { seed, save: Save::zeroed() };
    let (mut recorder, mut bot) = (Recorder::create(path, &initial_state)?, Bot::default());
    initial_state.apply_to(game);
    for _ in 0..MAX_BOT_TICKS {
        let input = bot.next_input(game);
        game.update(input);
        recorder.record_tick(input, game)?;
        if game.screen == Screen::Won {
            break;
        }
    }
    recorder.finish(game)?;
    Ok(())
}

fn find_wasm_mismatch(replay: &Replay) -> Result<Option<Mismatch>> {
    let seconds: Vec<Vec<_>> = (replay.inputs.chunks(CHECKSUM_INTERVAL))
        .map(|second| {
            let runs = second.chunk_by(PartialEq::eq);
            runs.map(|run| encode_input_run(run[0], run.len())).collect()
        })
        .collect();
    let InitialState { seed, save } = &replay.initial_state;
    let save: &[i32] = bytemuck::cast_slice(bytemuck::bytes_of(save));
    let request = json!({ "seed": seed, "save": save, "seconds": seconds });
    let checksums: Vec<u32> = WasmModules::build()?.run_script("replay.js", &request)?;
    Ok((0..replay.checksums.len()).find_map(|second| {
        let tick = ((second + 1) * CHECKSUM_INTERVAL).min(replay.inputs.len());
        replay.verify_checksum(tick, || checksums[second]).err()
    }))
}

/// An `InputRun` of `js/replay.js`.
fn encode_input_run(input: Input, tick_count: usize) -> Value {
    let Input { steer, partner_steer: partner, button, tap_y, action_mask, latency_ticks } = input;
    let dash_mask = action_mask & !Input::RELEASE_PARTNER_BIT;
    let words = [steer.to_bits(), partner.to_bits(), button as i32, tap_y, dash_mask];
    let is_steering_only = input == Input { steer, latency_ticks, ..Input::default() };
    let is_in_dead_zone = steer != Point::ZERO && steer.get_length() < DEAD_ZONE;
    let stick = (is_steering_only && !is_in_dead_zone).then_some([steer.x(), steer.y()]);
    json!({
        "tick_count": tick_count,
        "words": words,
        "latency_ticks": latency_ticks,
        "releases_partner": action_mask & Input::RELEASE_PARTNER_BIT != 0,
        "stick": stick,
    })
}

fn convert_mismatch_to_json(Mismatch { tick, recorded, found }: Mismatch) -> Value {
    json!({ "tick": tick, "recorded": recorded, "found": found })
}
