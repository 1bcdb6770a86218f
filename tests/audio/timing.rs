//! The synth on a device's clock, which is independent of the game's.

use crate::harness::*;
use thirteen_below::audio::{Effect, MAX_NOTES, Song, Synth};

const BLOCK_SIZE: usize = 1024;
const MAX_LATENCY_SECONDS: f64 = 0.08;

/// What happens between the first second of a simulation and its last.
#[derive(Clone, Copy, Debug)]
enum Fault {
    None,
    /// The device runs at this multiple of its nominal sample rate.
    Drift(f64),
    /// The game stops ticking.
    Pause,
    /// The game stops, then runs five ticks at once.
    GameStall,
    /// The device stops requesting samples.
    DeviceStall,
}

/// Plays the lute alone for `seconds`, and returns each block of the last half second with the time
/// of its request. `has_probe` adds an effect on the first tick of that half second.
fn simulate_device(
    sample_rate: usize,
    seconds: f64,
    fault: Fault,
    mut has_probe: bool,
) -> Vec<(f64, Vec<f32>)> {
    let (mut tracker, mut synth) = (create_tracker(Song::Forge), bytemuck::zeroed_box::<Synth>());
    let (mut next_tick, mut next_block, mut blocks) = (0.0, 0.0, Vec::new());
    let drift = if let Fault::Drift(drift) = fault { drift } else { 1.0 };
    let (probe_time, mut audible_notes) = (seconds - 0.5, tracker.notes);
    let fault_interval = 1.0..probe_time - 0.1;
    while next_block < seconds {
        let is_faulty = fault_interval.contains(&f64::min(next_tick, next_block));
        if next_tick <= next_block {
            let tick_count = match fault {
                Fault::GameStall if is_faulty && next_tick + 1.0 / 60.0 >= fault_interval.end => 5,
                Fault::Pause | Fault::GameStall if is_faulty => 0,
                _ => 1,
            };
            for _ in 0..tick_count {
                // Only the lute and the probe reach the synth, which keeps the test fast.
                let step_started = Playback::default().advance_tick(&mut tracker);
                let first_index = tracker.note_count;
                _ = step_started && tracker.play_part(LUTE, 1);
                if next_tick >= probe_time && std::mem::take(&mut has_probe) {
                    tracker.play_effect(Effect::Hurt);
                }
                for slot in
                    (first_index..tracker.note_count).map(|index| index as usize % MAX_NOTES)
                {
                    audible_notes[slot] = tracker.notes[slot];
                }
                tracker.notes = audible_notes;
            }
            next_tick += 1.0 / 60.0;
        } else {
            let mut block = vec![0.0; BLOCK_SIZE];
            if !(is_faulty && matches!(fault, Fault::DeviceStall)) {
                synth.render(&tracker, &mut block, sample_rate as i32);
            }
            if next_block >= probe_time {
                blocks.push((next_block - probe_time, block));
            }
            next_block += BLOCK_SIZE as f64 / sample_rate as f64 / drift;
        }
    }
    blocks
}

/// Checks the time from the probe's tick to its output, with one block of buffering.
#[track_caller]
fn assert_low_latency(sample_rate: usize, seconds: f64, fault: Fault) {
    let [plain, probed] =
        [false, true].map(|has_probe| simulate_device(sample_rate, seconds, fault, has_probe));
    let latency = plain.iter().zip(&probed).find_map(|((time, plain), (_, probed))| {
        let index = plain.iter().zip(probed).position(|(a, b)| a != b)?;
        Some(time + (BLOCK_SIZE + index) as f64 / sample_rate as f64)
    });
    assert!(
        latency.is_some_and(|latency| latency < MAX_LATENCY_SECONDS),
        "{fault:?} for {seconds} s at {sample_rate} Hz: \
         expected a latency under {MAX_LATENCY_SECONDS} s, found {latency:?}"
    );
}

#[test]
fn latency_is_under_80_ms_after_a_pause_or_a_stall() {
    for fault in [Fault::None, Fault::Pause, Fault::GameStall, Fault::DeviceStall] {
        // The longest exceeds half the period of the wrapping clocks.
        for (sample_rate, seconds) in [(44_100, 2.001), (48_000, 3.301), (48_000, 40.001)] {
            assert_low_latency(sample_rate, seconds, fault);
        }
    }
}

#[test]
fn latency_is_under_80_ms_after_ten_minutes_of_drift() {
    assert_low_latency(44_100, 600.001, Fault::Drift(0.998));
    assert_low_latency(48_000, 600.001, Fault::Drift(1.002));
}

#[test]
fn stale_notes_are_dropped() {
    let mut tracker = create_single_note(LUTE, 69);
    let render_peak =
        |tracker: &_| measure_peak(&render_pending_notes(tracker, SAMPLE_RATE, 1, BLOCK_SIZE));
    assert!(render_peak(&tracker) > 0.1, "expected a recent note to be audible");
    let notes = tracker.notes;
    (0..6).for_each(|_| _ = Playback::default().advance_tick(&mut tracker));
    tracker.notes = notes;
    assert_eq!(render_peak(&tracker), 0.0, "peak of a note that is six ticks old");
}

#[test]
fn beats_are_even_despite_uneven_ticks_and_blocks() {
    for sample_rate in [44_100, 48_000] {
        let mut rng = fastrand::Rng::with_seed(sample_rate as u64);
        let (mut tracker, mut synth) =
            (create_tracker(Song::Forge), bytemuck::zeroed_box::<Synth>());
        let (mut samples, mut tick_count) = (Vec::new(), 0);
        while tracker.get_step() < 45 * 4 {
            while tick_count * sample_rate <= samples.len() * 60 {
                // Only a blip on each beat reaches the synth, so that its onset can be detected.
                let notes = tracker.notes;
                let step_started = Playback::default().advance_tick(&mut tracker);
                tracker.notes = notes;
                if step_started && tracker.get_step() % 4 == 0 {
                    tracker.play_effect(Effect::Blip);
                }
                tick_count += 1;
            }
            let mut block = vec![0.0; rng.usize(128..768)];
            synth.render(&tracker, &mut block, sample_rate as i32);
            samples.extend(block);
        }
        let threshold = measure_peak(&samples) * 0.7;
        let mut onsets: Vec<_> =
            (0..samples.len()).filter(|&index| samples[index].abs() > threshold).collect();
        onsets.dedup_by(|later, first| *later - *first < sample_rate / 10);
        assert!(onsets.len() > 40, "expected over 40 onsets, found {}", onsets.len());
        // The clock synchronizes during the first beats.
        let beats = onsets[10..].array_windows().map(|[a, b]| (b - a) as f64 / sample_rate as f64);
        let errors: Vec<_> =
            beats.map(|beat| (beat - 60.0 / get_tempo(Song::Forge)).abs()).collect();
        // Notes quantized to ticks would have a mean error of 8 ms.
        let mean_error = errors.iter().sum::<f64>() / errors.len() as f64;
        assert!(
            mean_error < 0.0025,
            "{sample_rate} Hz: expected under 2.5 ms, found {mean_error} s"
        );
    }
}
