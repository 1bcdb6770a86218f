//! The figures that describe the balance of a song's mix.

use super::recording::Settings;
use std::collections::BTreeMap;
use std::fmt;
use thirteen_below::audio::Song;
use thirteen_below::devtools::mix::{BRIGHTNESS_CUTOFF, measure_brightness_percent};
use thirteen_below_music::Score;

/// Each figure renders the song again, so only its start is measured.
const MAX_SECONDS: usize = 32;

#[derive(serde::Serialize)]
pub struct MixReport {
    seconds: usize,
    /// `None` without a band.
    band_over_backing_db: Option<f32>,
    beat_contrast_db: f32,
    brightness_percent: f32,
    /// By the name of each instrument of the band.
    contribution_db: BTreeMap<String, f32>,
}

impl MixReport {
    /// Measures the first `seconds` of the song, at most [`MAX_SECONDS`], without effects.
    pub fn measure(score: &Score, settings: &Settings, seconds: f64) -> Self {
        let (song, playback) = (Song::ALL[settings.song], &settings.playback);
        let seconds = (seconds as usize).min(MAX_SECONDS);
        let contributions = playback.parts.iter().map(|&(part, _)| {
            let name = score.band.parts[part as usize].name.clone();
            (name, playback.measure_contribution_db(song, seconds, part))
        });
        Self {
            seconds,
            band_over_backing_db: (!playback.parts.is_empty())
                .then(|| playback.measure_band_over_backing_db(song, seconds)),
            beat_contrast_db: playback.measure_beat_contrast_db(song, seconds),
            brightness_percent: measure_brightness_percent(&playback.render_song(song, seconds)),
            contribution_db: contributions.collect(),
        }
    }
}

impl fmt::Display for MixReport {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        writeln!(formatter, "in the first {} s, without effects:", self.seconds)?;
        for (name, contribution) in &self.contribution_db {
            writeln!(formatter, "{contribution:+7.1} dB  {name}, relative to the mix")?;
        }
        if let Some(difference) = self.band_over_backing_db {
            writeln!(formatter, "{difference:+7.1} dB  the band, relative to the backing")?;
        }
        let (contrast, brightness) = (self.beat_contrast_db, self.brightness_percent);
        writeln!(formatter, "{contrast:+7.1} dB  the beat, relative to the other sixteenths")?;
        writeln!(formatter, "{brightness:7.1} %   of the energy is above {BRIGHTNESS_CUTOFF} Hz")
    }
}
