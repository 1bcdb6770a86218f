//! Plays the game with the bot, and selects the frames to record.

use super::animation::TICKS_PER_FRAME;
use thirteen_below::devtools::bot::{Bot, Strategy};
use thirteen_below::devtools::image::IndexedImage;
use thirteen_below::input::{Button, Input};
use thirteen_below::point::PIXEL;
use thirteen_below::render::Canvas;
use thirteen_below::sim::Group;
use thirteen_below::sim::{Entity, Game, Screen, TICKS_PER_SECOND};

const CLIP_FRAME_COUNT: usize = (2 * TICKS_PER_SECOND / TICKS_PER_FRAME) as usize;
/// The length of play in which a clip is searched for.
const SEARCH_TICKS: i32 = 60 * TICKS_PER_SECOND;
/// When the opening dismisses the title, and when it starts to walk.
const OPENING_PRESS_TICK: i32 = 90;
const OPENING_STEP_TICK: i32 = 160;
/// An entity within this distance of the hero is well inside the viewport.
const VISIBLE_RADIUS: i32 = 60 * PIXEL;

fn create_game(seed: u32) -> Box<Game> {
    let mut game: Box<Game> = bytemuck::zeroed_box();
    game.start(seed, false);
    game
}

fn render_frame(game: &Game, canvas: &mut Canvas) -> IndexedImage {
    canvas.draw_frame(game);
    IndexedImage::from_canvas(canvas)
}

/// What a new player sees: the title after its fade-in, the first hint, and the walk to the first card.
pub fn record_opening(seed: u32) -> Vec<IndexedImage> {
    let (mut game, mut canvas) = (create_game(seed), bytemuck::zeroed_box::<Canvas>());
    let (mut bot, mut frames) = (Bot::new(Strategy::Rush, seed), Vec::new());
    (0..2 * TICKS_PER_SECOND).for_each(|_| game.update(Input::default()));
    for tick in 0..SEARCH_TICKS {
        let input = match tick {
            OPENING_PRESS_TICK => Input { button: Button::Confirm, ..Input::default() },
            ..OPENING_STEP_TICK => Input::default(),
            _ => bot.next_input(&game),
        };
        game.update(input);
        if tick % TICKS_PER_FRAME == 0 {
            frames.push(render_frame(&game, &mut canvas));
        }
        if game.progress.run.levels.0.iter().sum::<i8>() > 1 && game.screen == Screen::Play {
            break;
        }
    }
    frames
}

/// The two seconds with the highest [`score_frame`] in the bot's play at `depth`.
pub fn record_fight(seed: u32, depth: i32) -> Vec<IndexedImage> {
    let mut scores = Vec::new();
    play_floor(seed, depth, |game| scores.push(score_frame(game, depth)));
    // The middle frame becomes the screenshot, so it has more weight.
    let score_clip = |clip: &[i32]| 10 * clip[CLIP_FRAME_COUNT / 2] + clip.iter().sum::<i32>();
    let best =
        scores.windows(CLIP_FRAME_COUNT).enumerate().max_by_key(|&(_, clip)| score_clip(clip));
    let start = best.map_or(0, |(start, _)| start);

    let (mut canvas, mut clip, mut frame_index) = (bytemuck::zeroed_box::<Canvas>(), Vec::new(), 0);
    play_floor(seed, depth, |game| {
        if (start..start + CLIP_FRAME_COUNT).contains(&frame_index) {
            clip.push(render_frame(game, &mut canvas));
        }
        frame_index += 1;
    });
    clip
}

/// Calls `on_frame` for each frame of a deterministic game.
fn play_floor(seed: u32, depth: i32, mut on_frame: impl FnMut(&Game)) {
    let (mut game, mut bot) = (create_game(seed), Bot::new(Strategy::Ordinary, seed));
    game.enter_floor(depth);
    for _ in 0..SEARCH_TICKS / TICKS_PER_FRAME {
        (0..TICKS_PER_FRAME).for_each(|_| game.update(bot.next_input(&game)));
        on_frame(&game);
    }
}

/// Scores the visible action. A menu, a hit, a notification or another floor scores below zero.
fn score_frame(game: &Game, depth: i32) -> i32 {
    let floor = &game.floor;
    if game.screen != Screen::Play
        || game.progress.run.depth != depth
        || floor.hurt_ticks > 0
        || floor.tick_count < floor.notification.end_tick
    {
        return -100;
    }
    let score_entity = |entity: &Entity| match entity.kind {
        _ if (entity.position - floor.hero.position).get_length() > VISIBLE_RADIUS
            || entity.damage_ticks > 20 =>
        {
            0
        }
        kind if kind.is_in(Group::Boss) => 30,
        // A projectile here would cover the boss.
        kind if kind.is_airborne()
            && (entity.position - floor.objective_position).get_length() < 20 * PIXEL =>
        {
            -5
        }
        kind if kind.is_airborne() => 1,
        _ => 2 * i32::from(entity.is_lit && entity.is_living_monster()),
    };
    game.floor.get_fuel(20) + game.floor.entities.iter().map(score_entity).sum::<i32>()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn opening_ends_at_the_first_card_within_fifteen_seconds() {
        let seconds = record_opening(3).len() as i32 * TICKS_PER_FRAME / TICKS_PER_SECOND;
        assert!((4..15).contains(&seconds), "expected 4 to 14 seconds, got {seconds}");
    }

    #[test]
    fn clip_is_two_deterministic_seconds_of_movement() {
        let clip = record_fight(13, 5);
        assert_eq!(clip.len(), 40, "the number of frames");
        assert!(clip.windows(2).all(|pair| pair[0] != pair[1]), "expected every frame to change");
        assert!(clip == record_fight(13, 5), "expected the same clip from the same seed");
    }
}
