//! `cargo xtask song`: renders a song to a WAV file or a piano roll.

mod mix_report;
mod piano_roll;
mod recording;

use anyhow::{Context, Result, bail};
use clap::value_parser;
use mix_report::MixReport;
use recording::{Recording, Settings};
use serde_json::json;
use std::path::{Path, PathBuf};
use thirteen_below::audio::EVOLVED_LEVEL;
use thirteen_below::devtools::mix::{Playback, measure_peak, measure_rms_db};
use thirteen_below::devtools::names::find_name_index;
use thirteen_below_music::Score;
use xtask::workspace::find_root;

/// Plays a song through the game's own synth. With no NAME, lists the songs
#[derive(clap::Args)]
pub struct Options {
    /// The song to play, as in music/NAME.txt
    name: Option<String>,
    /// Write the sound to this WAV file
    #[arg(long, value_name = "FILE", requires = "name")]
    out: Option<PathBuf>,
    /// Draw a piano roll in this PNG file
    #[arg(long, value_name = "FILE", requires = "name")]
    roll: Option<PathBuf>,
    /// The instruments and their levels, 1 to 5 or 6 for evolved, such as lute:5,bell:2, or `none`
    #[arg(long, value_name = "NAME:LEVEL", value_delimiter = ',')]
    #[arg(default_value = "lute:5,drum:5,bell:5,horn:5")]
    band: Vec<String>,
    /// Sound effects to play over the song, one to a bar in turn, such as hurt,card
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    effects: Vec<String>,
    /// Play it as in a boss's first stage
    #[arg(long)]
    boss: bool,
    /// Play it as in this stage of a boss
    #[arg(long, conflicts_with = "boss", value_parser = value_parser!(i32).range(1..=3))]
    stage: Option<i32>,
    /// Play it as before a run's first brazier: only the pulse and the band
    #[arg(long)]
    prelude: bool,
    /// Play it as with this streak of dashes
    #[arg(long, default_value_t = 0, value_parser = value_parser!(i32).range(0..=3))]
    streak: i32,
    /// Levels of the tempo charm, each 6% faster
    #[arg(long = "haste", default_value_t = 0, value_parser = value_parser!(i32).range(0..=5))]
    tempo_level: i32,
    /// Bars to play [default: the whole song, once]
    #[arg(long, value_parser = value_parser!(i32).range(1..=256))]
    bars: Option<i32>,
    /// The sample rate, in hertz
    #[arg(long, default_value_t = 48_000, value_parser = value_parser!(i32).range(8_000..=96_000))]
    rate: i32,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
}

pub fn render_song(options: &Options) -> Result<()> {
    let score = Score::read(find_root()?.join("music"))?;
    let Some(name) = &options.name else {
        let names = &score.band.songs;
        println!("{}", if options.json { json!(names).to_string() } else { names.join("\n") });
        return Ok(());
    };

    let settings = options.resolve_settings(name, &score)?;
    let recording = Recording::render(&settings);
    if let Some(path) = &options.out {
        write_wav(path, &recording.samples, settings.sample_rate)
            .with_context(|| format!("cannot write {}", path.display()))?;
    }
    if let Some(path) = &options.roll {
        let image = piano_roll::draw_piano_roll(&score, &settings, &recording);
        fs_err::write(path, image.encode_png()?)?;
    }

    let song = &score.songs[settings.song];
    let (name, tempo, bars, notes) =
        (&song.name, song.tempo, settings.bar_count, recording.notes.len());
    let seconds = recording.samples.len() as f64 / f64::from(settings.sample_rate);
    let (peak, rms) =
        (20.0 * measure_peak(&recording.samples).log10(), measure_rms_db(&recording.samples));
    let mix = MixReport::measure(&score, &settings, seconds);
    if options.json {
        let report = json!({
            "song": name, "tempo": tempo, "bars": bars, "seconds": seconds, "notes": notes,
            "peak_db": peak, "rms_db": rms, "mix": mix,
        });
        println!("{report}");
    } else {
        println!("{name}: tempo {tempo}, {bars} bars, {seconds:.1} s, {notes} notes");
        println!("peak {peak:.1} dBFS, RMS {rms:.1} dBFS");
        print!("{mix}");
    }
    Ok(())
}

impl Options {
    fn resolve_settings(&self, name: &str, score: &Score) -> Result<Settings> {
        let song = find_name_index("song", name, score.band.songs.iter())?;
        let mut levels = vec![0; score.band.parts.len()];
        for member in self.band.iter().filter(|member| *member != "none") {
            let (name, level) = member.split_once(':').unwrap_or((member, "5"));
            let part_names = score.band.parts.iter().map(|part| &part.name);
            let instrument = find_name_index("instrument", name, part_names)?;
            let Ok(level @ 1..=EVOLVED_LEVEL) = level.parse() else {
                bail!("the level in `{member}` must be from 1 to {EVOLVED_LEVEL}");
            };
            levels[instrument] = level;
        }
        let playback = Playback {
            tempo_level: self.tempo_level,
            boss_stage: self.stage.unwrap_or(self.boss.into()),
            streak: self.streak,
            is_prelude: self.prelude,
            parts: (0..).zip(levels).filter(|&(_, level)| level > 0).collect(),
        };
        let find_effect = |name: &String| {
            find_name_index("effect", name, score.band.effects.iter().map(|effect| &effect.name))
        };
        Ok(Settings {
            song,
            playback,
            effects: self.effects.iter().map(find_effect).collect::<Result<_, _>>()?,
            bar_count: self.bars.unwrap_or(score.songs[song].get_step_count().div_ceil(16) as i32),
            sample_rate: self.rate,
        })
    }
}

fn write_wav(path: &Path, samples: &[f32], rate: i32) -> hound::Result<()> {
    let format = hound::WavSpec {
        channels: 1,
        sample_rate: rate as u32,
        bits_per_sample: 16,
        sample_format: hound::SampleFormat::Int,
    };
    let mut file = hound::WavWriter::create(path, format)?;
    for sample in samples {
        file.write_sample((sample * f32::from(i16::MAX)) as i16)?;
    }
    file.finalize()
}
