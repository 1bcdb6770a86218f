//! The audio backend for Linux: PulseAudio's protocol, which PipeWire also serves.

use super::SampleSource;
use anyhow::{Context, Result};
use pulseaudio::protocol::stream::{BufferAttr, StreamFlags};
use pulseaudio::protocol::{ChannelMap, PlaybackStreamParams, SampleFormat, SampleSpec};
use pulseaudio::{AsPlaybackSource, Client, PlaybackStream};
use std::fs;
use std::net::Shutdown;
use std::os::unix::net::UnixStream;
use std::time::Duration;

/// The server resamples from this rate to the device's.
const SAMPLE_RATE: u32 = 48_000;
const SAMPLE_BYTES: usize = size_of::<f32>();
/// The requested end-to-end latency. The server's default is two seconds.
const LATENCY_MS: u32 = 40;
const COOKIE_BYTES: usize = 256;

pub struct Stream {
    playback: PlaybackStream,
    socket: UnixStream,
}

impl Stream {
    /// Asks the server, and blocks until it replies. Returns zero if the connection is lost.
    pub fn measure_latency(&self) -> Duration {
        let Ok(timing) = pollster::block_on(self.playback.timing_info()) else {
            return Duration::ZERO;
        };
        let queued_bytes = (timing.write_offset - timing.read_offset).max(0) as u32;
        let queued = Duration::from_secs(1) * (queued_bytes / SAMPLE_BYTES as u32) / SAMPLE_RATE;
        queued + Duration::from_micros(timing.sink_usec)
    }
}

impl Drop for Stream {
    /// Ends the client's thread, which otherwise waits for the server's next message.
    fn drop(&mut self) {
        let _ = self.socket.shutdown(Shutdown::Both);
    }
}

pub fn open_stream(mut source: SampleSource) -> Result<Stream> {
    let path = pulseaudio::socket_path_from_env().context("no PulseAudio or PipeWire server")?;
    let socket = UnixStream::connect(&path).with_context(|| path.display().to_string())?;
    let client = Client::new_unix(c"Thirteen Below", socket.try_clone()?, Some(read_cookie()))?;
    let params = PlaybackStreamParams {
        sample_spec: SampleSpec {
            format: SampleFormat::Float32Le,
            channels: 1,
            sample_rate: SAMPLE_RATE,
        },
        channel_map: ChannelMap::mono(),
        buffer_attr: BufferAttr {
            target_length: SAMPLE_RATE / 1000 * LATENCY_MS * SAMPLE_BYTES as u32,
            ..BufferAttr::default()
        },
        flags: StreamFlags { adjust_latency: true, ..StreamFlags::default() },
        ..PlaybackStreamParams::default()
    };
    let mut samples = Vec::new();
    let fill_buffer = move |buffer: &mut [u8]| {
        samples.resize(buffer.len() / SAMPLE_BYTES, 0.);
        source.render_samples(&mut samples, SAMPLE_RATE);
        for (bytes, sample) in buffer.as_chunks_mut().0.iter_mut().zip(&samples) {
            *bytes = sample.to_le_bytes();
        }
        buffer.len()
    };
    let request = client.create_playback_stream(params, fill_buffer.as_playback_source());
    let playback = pollster::block_on(request).context("the sound server has no output")?;
    Ok(Stream { playback, socket })
}

/// `Client::from_env` sends an empty cookie if there is no file. PulseAudio closes the connection
/// on a cookie of the wrong length, even where it requires no authentication.
fn read_cookie() -> Vec<u8> {
    let cookie = pulseaudio::cookie_path_from_env().and_then(|path| fs::read(path).ok());
    cookie.unwrap_or_else(|| vec![0; COOKIE_BYTES])
}
