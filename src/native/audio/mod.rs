//! Runs the synth on the audio device's thread and clock, and reopens the stream when it fails.

#[cfg_attr(target_os = "linux", path = "pulse.rs")]
#[cfg_attr(not(target_os = "linux"), path = "cpal.rs")]
mod backend;

use crate::report_error;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};
use std::{mem, thread};
use thirteen_below::audio::{Synth, Tracker};

/// A stream that requests no samples for this long is reopened. A Bluetooth device can take more
/// than a second to resume.
const STALL_TIMEOUT: Duration = Duration::from_secs(2);
const REOPEN_INTERVAL: Duration = Duration::from_millis(500);
const LATENCY_INTERVAL: Duration = Duration::from_millis(500);
/// Bounded, so that the audio thread does not allocate when it sends.
const EVENT_CAPACITY: usize = 64;

/// Shared by the window, the thread that supervises the stream, and the audio thread.
#[derive(Default)]
pub struct AudioOutput {
    /// The latest copy of the tracker, or None for silence.
    tracker: Mutex<Option<Tracker>>,
    latency_ms: AtomicU32,
}

impl AudioOutput {
    /// Returns at once. The output is silent for as long as no device can be opened.
    pub fn start() -> Arc<Self> {
        let output = Arc::<Self>::default();
        let shared_output = output.clone();
        thread::spawn(move || supervise_stream(&shared_output));
        output
    }

    /// The time from rendering a sample until the device plays it, or 0 without a device.
    pub fn get_latency_ms(&self) -> u32 {
        self.latency_ms.load(Ordering::Relaxed)
    }

    pub fn set_tracker(&self, tracker: Option<Tracker>) {
        *self.tracker.lock().expect("no thread panics with this lock") = tracker;
    }
}

/// Keeps a stream open until the process exits. Each outage is reported once.
fn supervise_stream(output: &Arc<AudioOutput>) {
    let mut was_failing = false;
    loop {
        let (events, receiver) = mpsc::sync_channel(EVENT_CAPACITY);
        let source = SampleSource { output: output.clone(), synth: bytemuck::zeroed_box(), events };
        match backend::open_stream(source) {
            Ok(stream) => {
                was_failing = false;
                monitor_stream(&stream, &receiver, output);
                output.latency_ms.store(0, Ordering::Relaxed);
            }
            Err(error) if !mem::replace(&mut was_failing, true) => {
                report_error(error.context("playing silently"));
            }
            Err(_) => {}
        }
        thread::sleep(REOPEN_INTERVAL);
    }
}

/// Updates the latency of `output` until `stream` fails or stalls.
fn monitor_stream(stream: &backend::Stream, events: &Receiver<StreamEvent>, output: &AudioOutput) {
    let mut last_measurement = Instant::now();
    // A backend that ends its thread drops the source, which disconnects the channel.
    while events.recv_timeout(STALL_TIMEOUT) == Ok(StreamEvent::SamplesRequested) {
        if last_measurement.elapsed() >= LATENCY_INTERVAL {
            last_measurement = Instant::now();
            let measured = stream.measure_latency().as_millis() as u32;
            let previous = output.get_latency_ms();
            // A moving average, because the buffer's fill level oscillates.
            let average = if previous == 0 { measured } else { (3 * previous + measured + 2) / 4 };
            output.latency_ms.store(average, Ordering::Relaxed);
        }
    }
}

#[derive(PartialEq)]
enum StreamEvent {
    SamplesRequested,
    #[cfg(not(target_os = "linux"))]
    Failed,
}

/// The audio thread's side of an [`AudioOutput`].
struct SampleSource {
    output: Arc<AudioOutput>,
    synth: Box<Synth>,
    events: SyncSender<StreamEvent>,
}

impl SampleSource {
    fn render_samples(&mut self, samples: &mut [f32], sample_rate: u32) {
        // A full channel already shows the supervisor that the stream is alive.
        let _ = self.events.try_send(StreamEvent::SamplesRequested);
        let tracker = *self.output.tracker.lock().expect("no thread panics with this lock");
        match tracker {
            Some(tracker) => self.synth.render(&tracker, samples, sample_rate as i32),
            None => samples.fill(0.),
        }
    }
}
