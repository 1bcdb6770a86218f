use bytemuck::Zeroable;
use thirteen_below::input::{Clock, MAX_TICKS_PER_FRAME};

fn count_due_ticks(clock: &mut Clock, now: u32) -> u32 {
    std::iter::from_fn(|| clock.take_tick(now).then_some(1)).sum()
}

#[test]
fn minute_is_3600_ticks_at_any_frame_rate_and_across_a_wrap() {
    for hertz in [24, 30, 50, 60, 75, 120, 144, 165, 240, 360] {
        for start in [0, u32::MAX / 60 - 30_000, u32::MAX - 30_000] {
            let mut clock = Clock::zeroed();
            count_due_ticks(&mut clock, start);
            let times = (1..=60 * hertz).map(|frame| start.wrapping_add(frame * 1000 / hertz));
            let ticks: u32 = times.map(|now| count_due_ticks(&mut clock, now)).sum();
            assert_eq!(ticks, 3600, "at {hertz} Hz from {start} ms");
        }
    }
}

#[test]
fn jittery_60_hz_display_gets_one_tick_on_every_frame() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut clock = Clock::zeroed();
    count_due_ticks(&mut clock, 1002);
    for frame in 1..10_000 {
        assert_eq!(
            count_due_ticks(&mut clock, 1000 + frame * 1000 / 60 + random.u32(0..5)),
            1,
            "the ticks of a jittered frame"
        );
    }
}

#[test]
fn stall_catches_up_at_most_five_ticks() {
    let mut clock = Clock::zeroed();
    assert_eq!(count_due_ticks(&mut clock, 50), 3, "the ticks of 50 ms");
    assert_eq!(count_due_ticks(&mut clock, 90_000), MAX_TICKS_PER_FRAME, "the ticks after a stall");
    assert_eq!(count_due_ticks(&mut clock, 90_001), 0, "the ticks just after that");
}

#[test]
fn time_to_next_tick_is_exact() {
    let (mut clock, mut now) = (Clock::zeroed(), 0);
    for _ in 0..100 {
        now += clock.get_time_to_next_tick(now);
        assert_eq!(
            [count_due_ticks(&mut clock, now - 1), count_due_ticks(&mut clock, now)],
            [0, 1],
            "the ticks before and at the due time"
        );
    }
}
