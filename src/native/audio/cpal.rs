//! The audio backend for Windows and macOS, whose mixers both accept 32-bit floats.

use super::{SampleSource, StreamEvent};
use anyhow::{Context, Result};
use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use cpal::{ErrorKind, OutputCallbackInfo};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

pub struct Stream {
    _playback: cpal::Stream,
    latency_micros: Arc<AtomicU64>,
}

impl Stream {
    pub fn measure_latency(&self) -> Duration {
        Duration::from_micros(self.latency_micros.load(Ordering::Relaxed))
    }
}

pub fn open_stream(mut source: SampleSource) -> Result<Stream> {
    let device = cpal::default_host().default_output_device().context("no output device")?;
    let config = device.default_output_config()?.config();
    let (channel_count, sample_rate) = (usize::from(config.channels), config.sample_rate);
    let events = source.events.clone();
    let handle_error = move |error: cpal::Error| {
        // After these three the stream keeps playing.
        use ErrorKind::{DeviceChanged, RealtimeDenied, Xrun};
        if !matches!(error.kind(), DeviceChanged | RealtimeDenied | Xrun) {
            // If the channel is full, the stall timeout detects the failure.
            let _ = events.try_send(StreamEvent::Failed);
        }
    };
    let mut samples = Vec::new();
    let latency_micros = Arc::new(AtomicU64::new(0));
    let shared_latency = latency_micros.clone();
    let fill_buffer = move |buffer: &mut [f32], info: &OutputCallbackInfo| {
        let latency = info.timestamp().playback.duration_since(info.timestamp().callback);
        shared_latency.store(latency.as_micros() as u64, Ordering::Relaxed);
        samples.resize(buffer.len() / channel_count, 0.);
        source.render_samples(&mut samples, sample_rate);
        for (frame, &sample) in buffer.chunks_exact_mut(channel_count).zip(&samples) {
            frame.fill(sample);
        }
    };
    let playback = device.build_output_stream(config, fill_buffer, handle_error, None)?;
    playback.play()?;
    Ok(Stream { _playback: playback, latency_micros })
}
