//! Prints the report as Markdown tables, and each target with its worst measurement.

use super::play::{Load, Measurements};
use super::{Report, commands, crowds, rollback, trees};

struct Target {
    name: String,
    measured: f64,
    limit: f64,
}

impl Target {
    /// A target that applies to the largest of `values`.
    fn new(name: &str, values: impl IntoIterator<Item = f64>, limit: f64) -> Self {
        Self { name: name.into(), measured: values.into_iter().fold(0., f64::max), limit }
    }
}

pub fn print_report(report: &Report) {
    println!("Seed {}. Times are in milliseconds.", report.seed);
    let mut targets = Vec::new();
    targets.extend(report.trees.as_deref().map(print_trees).unwrap_or_default());
    targets.extend(report.rollback.as_deref().map(print_rollbacks));
    targets.extend(report.crowds.as_deref().map(print_crowds).unwrap_or_default());
    targets.extend(report.play.as_ref().map(print_play).unwrap_or_default());
    if let Some(rows) = &report.tools {
        print_commands(rows);
    }

    if !targets.is_empty() {
        print_header(&["Target, at its worst shape and size", "Measured", "At most", "Met"]);
    }
    for Target { name, measured, limit } in targets {
        let met = if measured <= limit { "yes" } else { "NO" };
        println!("| {name} | {measured:.3} | {limit} | {met} |");
    }
}

fn print_header(columns: &[&str]) {
    println!("\n| {} |\n|{}", columns.join(" | "), "---|".repeat(columns.len()));
}

fn print_commands(rows: &[commands::Row]) {
    print_header(&["Command", "Wall seconds", "Processor seconds"]);
    for commands::Row { command, wall_time, processor_time, succeeded } in rows {
        let suffix = if *succeeded { "" } else { " (failed)" };
        println!("| {command} | {:.1}{suffix} | {:.1} |", wall_time / 1e3, processor_time / 1e3);
    }
}

fn print_trees(rows: &[trees::Row]) -> Vec<Target> {
    print_header(&["Points", "Shape", "Quadtree", "Grid", "rstar", "kiddo"]);
    for trees::Row { points, shape, quadtree, grid, rstar, kiddo } in rows {
        println!("| {points} | {shape} | {quadtree:.4} | {grid:.4} | {rstar:.4} | {kiddo:.4} |");
    }
    let crate_ratios = rows.iter().map(|row| row.quadtree / row.rstar.min(row.kiddo));
    vec![
        Target::new("Quadtree over the faster crate", crate_ratios, 0.5),
        Target::new("Quadtree over the grid", rows.iter().map(|row| row.quadtree / row.grid), 1.5),
    ]
}

fn print_rollbacks(rows: &[rollback::Row]) -> Target {
    print_header(&["Shape", "Rollback", "Snapshot", "Copy of the whole game"]);
    for rollback::Row { shape, rollback, snapshot, full_copy } in rows {
        println!("| {shape} | {rollback:.3} | {snapshot:.4} | {full_copy:.4} |");
    }
    Target::new("Rollback of 8 ticks, 300 monsters", rows.iter().map(|row| row.rollback), 2.)
}

fn print_crowds(rows: &[crowds::Row]) -> Vec<Target> {
    print_header(&["Monsters", "Shape", "Wasm tick", "Wasm frame", "Native tick", "Native frame"]);
    for crowds::Row { monsters, shape, native, wasm } in rows {
        let times = [wasm.tick, wasm.frame, native.tick, native.frame].map(|ms| format!("{ms:.3}"));
        println!("| {monsters} | {shape} | {} |", times.join(" | "));
    }
    let get_times =
        |count| rows.iter().filter(move |row| row.monsters == count).map(|row| &row.wasm);
    let growth =
        get_times(10_000).zip(get_times(1_000)).map(|(large, small)| large.frame / small.frame);
    vec![
        Target::new("Wasm tick, 300 monsters", get_times(300).map(|times| times.tick), 0.1),
        Target::new("Wasm tick, 1,000 monsters", get_times(1_000).map(|times| times.tick), 0.28),
        Target::new("Wasm frame, 10,000 monsters", get_times(10_000).map(|times| times.frame), 8.),
        Target::new("That frame over the frame with 1,000", growth, 13.),
    ]
}

fn print_play(measurements: &Measurements) -> Vec<Target> {
    let Measurements { monsters_awake, throttled_monsters_awake, native_frame, browser } =
        measurements;
    println!(
        "\nOrdinary play has {monsters_awake} monsters awake, and floor 12 has {throttled_monsters_awake}."
    );
    println!("A frame with its audio takes {native_frame:.3} natively. In {}:", browser.version);
    print_header(&[
        "State",
        "Frames a second",
        "Main thread, a frame",
        "Whole browser, a frame",
        "Whole browser, a second",
        "Of that, the GPU process",
    ]);
    let playing = &browser.playing;
    for (state, load) in [
        ("Playing, 480×480", Some(playing)),
        ("Peer, 480×480", browser.peer.as_ref()),
        ("Playing, 1280×800", Some(&browser.playing_large)),
        ("Peer, 1280×800", browser.peer_large.as_ref()),
        ("Floor 12, throttled 4×", Some(&browser.throttled)),
        ("Paused", Some(&browser.paused)),
        ("Hidden", Some(&browser.hidden)),
    ] {
        let Some(load @ Load { frames_per_second, processes, graphics_process, .. }) = load else {
            continue;
        };
        let frame_times = [load.get_frame_time(), load.get_browser_frame_time()]
            .map(|time| if time.is_finite() { format!("{time:.2}") } else { String::new() });
        let per_second = format!("{:.1} | {graphics_process:.1}", processes + graphics_process);
        println!(
            "| {state} | {frames_per_second:.1} | {} | {per_second} |",
            frame_times.join(" | ")
        );
    }

    let get_shares =
        |load: &Load| [load.main_thread / playing.main_thread, load.processes / playing.processes];
    let mut targets = vec![
        Target::new("Paused over playing", get_shares(&browser.paused), 0.1),
        Target::new("Hidden over playing", get_shares(&browser.hidden), 0.1),
        Target::new("First picture", [browser.first_picture], 500.),
    ];
    if let Some(peer_first_picture) = browser.peer_first_picture {
        println!("\nThe peer's first picture takes {peer_first_picture:.0}.");
        let load_ratio = browser.first_picture / peer_first_picture;
        targets.push(Target::new("First picture over the peer's", [load_ratio], 0.5));
    }
    for (size, load, peer) in [
        ("480×480", playing, &browser.peer),
        ("1280×800", &browser.playing_large, &browser.peer_large),
    ] {
        let Some(peer) = peer else { continue };
        let thread_ratio = load.get_frame_time() / peer.get_frame_time();
        let browser_ratio = load.get_browser_frame_time() / peer.get_browser_frame_time();
        targets.extend([
            Target::new(&format!("Main thread over the peer's, {size}"), [thread_ratio], 0.25),
            Target::new(&format!("Whole browser over the peer's, {size}"), [browser_ratio], 1.),
        ]);
    }
    // A display of 60 Hz measures between 59.5 and 60.5.
    let dropped_frames = 60. - browser.throttled.frames_per_second.round();
    targets.push(Target::new("Frames dropped a second, throttled", [dropped_frames], 0.));
    targets
}
