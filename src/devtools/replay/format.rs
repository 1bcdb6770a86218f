//! The tokens of a replay file: how each is formatted and parsed.

use super::CHECKSUM_INTERVAL;
use crate::input::{Button, Input};
use crate::point::Point;
use crate::sim::hash_word;
use std::format;
use std::prelude::rust_2024::*;

/// The first line of every replay.
pub const SIGNATURE: &str = "thirteen-below replay";
/// The placeholder for the tick count until a recording is closed. The count is padded to its length.
pub const UNFINISHED: &str = "unfinished";

const BUTTON_NAMES: [(Button, &str); 4] = [
    (Button::None, ""),
    (Button::Confirm, "confirm"),
    (Button::Pause, "pause"),
    (Button::Suspend, "suspend"),
];

/// A running hash of all tokens so far. It ends each line, which exposes a changed, missing or
/// reordered line.
#[derive(Default)]
pub struct LineHash(i32);

impl LineHash {
    /// Adds `tokens` to the hash, and returns the token that ends their line.
    pub fn update<'a>(&mut self, tokens: impl IntoIterator<Item = &'a str>) -> String {
        for byte in tokens.into_iter().flat_map(|token| token.bytes().chain(*b" ")) {
            self.0 = hash_word(self.0.rotate_left(5) ^ i32::from(byte));
        }
        format!("#{:08x}", self.0)
    }
}

/// Formats `input` repeated for `tick_count` ticks: `64,0*12`, `0,0:tap90`, `64,0&0,-64` with a
/// partner, or `64,0!1@4` with a dash mask and a latency.
pub fn format_input_run(input: Input, tick_count: usize) -> String {
    let Input { steer, partner_steer: partner, button, tap_y, action_mask, latency_ticks } = input;
    let press = match BUTTON_NAMES.iter().find(|(candidate, _)| *candidate == button) {
        Some((Button::None, _)) => String::new(),
        Some((_, name)) => format!(":{name}"),
        None => format!(":tap{tap_y}"),
    };
    let repeat = if tick_count == 1 { String::new() } else { format!("*{tick_count}") };
    let partner =
        if partner == Point::ZERO { String::new() } else { format!("&{}", format_point(partner)) };
    let format_suffix =
        |prefix, value| if value == 0 { String::new() } else { format!("{prefix}{value}") };
    let (dash, latency) = (format_suffix('!', action_mask), format_suffix('@', latency_ticks));
    format!("{}{partner}{dash}{latency}{press}{repeat}", format_point(steer))
}

/// The inverse of [`format_input_run`].
pub fn parse_input_run(token: &str) -> Option<(Input, usize)> {
    let (token, tick_count) = token.split_once('*').unwrap_or((token, "1"));
    let (steer, press) = token.split_once(':').unwrap_or((token, ""));
    let (steer, latency_ticks) = steer.split_once('@').unwrap_or((steer, "0"));
    let (steer, action_mask) = steer.split_once('!').unwrap_or((steer, "0"));
    let (steer, partner) = steer.split_once('&').unwrap_or((steer, "0,0"));
    let (button, tap_y) = match press.strip_prefix("tap") {
        Some(row) => (Button::Tap, parse_coordinate(row)?),
        None => (BUTTON_NAMES.iter().find(|(_, name)| *name == press)?.0, 0),
    };
    let tick_count =
        tick_count.parse().ok().filter(|count| (1..=CHECKSUM_INTERVAL).contains(count))?;
    let input = Input {
        steer: parse_point(steer)?,
        partner_steer: parse_point(partner)?,
        button,
        tap_y,
        action_mask: parse_coordinate(action_mask)?,
        latency_ticks: parse_coordinate(latency_ticks)?,
    };
    Some((input, tick_count))
}

fn format_point(point: Point) -> String {
    format!("{},{}", point.x(), point.y())
}

fn parse_point(text: &str) -> Option<Point> {
    let (x, y) = text.split_once(',')?;
    Some(Point::new(parse_coordinate(x)?, parse_coordinate(y)?))
}

fn parse_coordinate(text: &str) -> Option<i32> {
    text.parse::<i16>().ok().filter(|&coordinate| coordinate != i16::MIN).map(i32::from)
}
