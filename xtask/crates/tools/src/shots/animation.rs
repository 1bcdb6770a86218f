//! Encodes frames as an animated GIF.

use anyhow::Result;
use thirteen_below::devtools::image::{IndexedImage, get_rgb_palette};
use thirteen_below::render::SIZE;
use thirteen_below::sim::TICKS_PER_SECOND;

/// A GIF's delays are in hundredths of a second, and three ticks are exactly five of those.
pub const TICKS_PER_FRAME: i32 = 3;

pub fn encode_gif(frames: &[IndexedImage], scale: usize) -> Result<Vec<u8>> {
    let side = SIZE as u16 * scale as u16;
    let mut encoder = gif::Encoder::new(Vec::new(), side, side, &get_rgb_palette())?;
    encoder.set_repeat(gif::Repeat::Infinite)?;
    for frame in frames {
        let mut frame =
            gif::Frame::from_indexed_pixels(side, side, frame.upscale(scale).pixels, None);
        frame.delay = (100 * TICKS_PER_FRAME / TICKS_PER_SECOND) as u16;
        encoder.write_frame(&frame)?;
    }
    Ok(encoder.into_inner()?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gif_round_trips_every_frame_at_game_speed() {
        let create_stripes = |color_count| IndexedImage {
            width: SIZE as usize,
            pixels: (0..SIZE * SIZE).map(|index| (index % color_count) as u8).collect(),
        };
        let frames = [create_stripes(16), create_stripes(3)];
        let bytes = encode_gif(&frames, 2).unwrap();
        let decoded = gif::Decoder::new(&bytes[..]).unwrap().into_iter().map(Result::unwrap);
        let decoded = decoded.map(|frame| (frame.delay, frame.buffer.to_vec()));
        let expected = frames.map(|frame| (5, frame.upscale(2).pixels));
        assert!(decoded.eq(expected), "expected both frames unchanged, each with a delay of 5");
    }
}
