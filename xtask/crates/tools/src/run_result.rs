//! Measures runs as they are played, for the balance report and the ledger.

use std::collections::BTreeMap;
use thirteen_below::devtools::bot::iter_affordable_upgrades;
use thirteen_below::devtools::is_on_screen;
use thirteen_below::point::Point;
use thirteen_below::sim::{
    Event, Game, Group, Input, Kind, MAX_BAND_SIZE, MAX_FUEL, MAX_LEVEL, Progress, Run, Screen,
    event_log,
};

/// Ticks between counts of the monsters on screen.
const CROWD_SAMPLE_INTERVAL: i32 = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Attacker {
    /// The kind of the entity that made contact.
    pub source: Kind,
    /// The monster or instrument that it is, or that it came from.
    pub owner: Kind,
}

impl Attacker {
    /// A shockwave comes from no monster or instrument, so it counts as its own owner.
    fn new(source: Kind, owner: Kind) -> Self {
        Self { source, owner: if source.is_in(Group::Shockwave) { source } else { owner } }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Won,
    KilledBy(Attacker),
    WentHome,
    Unfinished,
}

#[derive(Default)]
pub struct DamageTotals {
    pub hit_count: i32,
    /// A monster's health, or the hero's hearts.
    pub amount: i32,
    pub kill_count: i32,
}

#[derive(Default)]
pub struct FloorResult {
    pub depth: i32,
    pub is_boss_floor: bool,
    /// Menus included.
    pub tick_count: i32,
    pub hit_count: i32,
    /// Level-up screens, and those among them that offered an instrument or an evolution.
    pub card_count: i32,
    pub instrument_offer_count: i32,
    /// The lantern's level, from 0 to 1, summed over the ticks.
    fuel_total: f64,
    /// The most monsters on screen in one sample, asleep or awake.
    pub peak_crowd: i32,
    /// Samples taken during play, and those among them with no awake monster on screen.
    pub sample_count: i32,
    pub idle_sample_count: i32,
    /// Awake monsters on screen, summed over the samples.
    pub awake_total: i32,
    /// By attacker and target. A target of `None` is the hero.
    pub damage: BTreeMap<(Attacker, Option<Kind>), DamageTotals>,
}

impl FloorResult {
    pub fn get_mean_fuel(&self) -> f64 {
        self.fuel_total / f64::from(self.tick_count)
    }

    fn add_hit(&mut self, attacker: Attacker, target: Option<Kind>, amount: i32) {
        let totals = self.damage.entry((attacker, target)).or_default();
        totals.hit_count += 1;
        totals.amount += amount;
    }

    fn add_kill(&mut self, attacker: Attacker, target: Option<Kind>) {
        self.damage.entry((attacker, target)).or_default().kill_count += 1;
    }

    fn sample_crowd(&mut self, game: &Game) {
        let (mut monster_count, mut awake_count) = (0, 0);
        for entity in game.floor.entities.iter() {
            if entity.is_living_monster() && is_on_screen(game, entity) {
                monster_count += 1;
                awake_count += i32::from(!entity.is_asleep);
            }
        }
        self.peak_crowd = self.peak_crowd.max(monster_count);
        self.sample_count += 1;
        self.idle_sample_count += i32::from(awake_count == 0);
        self.awake_total += awake_count;
    }
}

pub struct RunResult {
    pub seed: u32,
    pub outcome: Outcome,
    /// The floors entered, in order. Never empty.
    pub floors: Vec<FloorResult>,
    /// Each card taken, with its depth.
    pub cards: Vec<(i32, Kind)>,
    pub first_kill_tick: Option<i32>,
    pub first_card_tick: Option<i32>,
    /// Ticks of play from the first step to the first lost heart, menus excluded.
    pub ticks_to_first_hit: Option<i32>,
    /// The progress on the run's last tick, with the gold that the run banked.
    final_progress: Progress,
    /// Ticks of play since the first step. `None` before that step.
    ticks_since_first_step: Option<i32>,
    last_attacker: Option<Attacker>,
}

impl RunResult {
    pub fn get_last_floor(&self) -> &FloorResult {
        &self.floors[self.floors.len() - 1]
    }

    pub fn get_depth(&self) -> i32 {
        self.get_last_floor().depth
    }

    pub fn get_tick_count(&self) -> i32 {
        self.floors.iter().map(|floor| floor.tick_count).sum()
    }

    pub fn get_floor(&self, depth: i32) -> Option<&FloorResult> {
        self.floors.iter().find(|floor| floor.depth == depth)
    }

    pub fn has_cleared(&self, depth: i32) -> bool {
        self.get_depth() > depth || self.outcome == Outcome::Won
    }

    pub fn get_killer(&self) -> Option<Attacker> {
        if let Outcome::KilledBy(killer) = self.outcome { Some(killer) } else { None }
    }

    /// The bank's balance after the run.
    pub fn get_banked_gold(&self) -> i32 {
        self.final_progress.save.banked_gold
    }

    /// Whether that balance covers an upgrade.
    pub fn can_buy_upgrade(&self) -> bool {
        iter_affordable_upgrades(&self.final_progress).next().is_some()
    }

    /// The levels bought at the stall before the run.
    pub fn count_upgrades(&self) -> i32 {
        Kind::iter_items().map(|item| self.final_progress.save.upgrades.get(item)).sum()
    }

    /// Whether the run ended with this instrument, evolution or rule relic.
    pub fn has_item(&self, item: Kind) -> bool {
        let Run { relic, levels, .. } = self.final_progress.run;
        if item.is_in(Group::RuleRelic) {
            relic.rarity > 0 && relic.get_kind() == item
        } else {
            levels.get(item) > if item.is_in(Group::Evolution) { MAX_LEVEL } else { 0 }
        }
    }

    /// The levels taken, over the most that a run can carry. An evolution is one level.
    pub fn get_build_share(&self) -> f64 {
        let level_total: i32 =
            Kind::iter_items().map(|item| self.final_progress.run.levels.get(item)).sum();
        let max_total = MAX_BAND_SIZE * (MAX_LEVEL + 1) + Group::Charm.get_size() * MAX_LEVEL;
        f64::from(level_total) / f64::from(max_total)
    }

    fn start(seed: u32, game: &Game) -> Self {
        let mut run = Self {
            seed,
            outcome: Outcome::Unfinished,
            floors: Vec::new(),
            cards: Vec::new(),
            first_kill_tick: None,
            first_card_tick: None,
            ticks_to_first_hit: None,
            final_progress: game.progress,
            ticks_since_first_step: None,
            last_attacker: None,
        };
        run.start_floor(game);
        run
    }

    fn start_floor(&mut self, game: &Game) {
        let run = &game.progress.run;
        let (depth, is_boss_floor) = (run.depth, run.is_boss_floor());
        self.floors.push(FloorResult { depth, is_boss_floor, ..FloorResult::default() });
    }

    fn apply_event(&mut self, event: Event, game: &Game) {
        let floor = self.floors.last_mut().expect("a run has a floor");
        match event {
            Event::Floor { depth: 0 } => self.outcome = Outcome::WentHome,
            // A late start enters its first floor again, once it has chosen a band.
            Event::Floor { depth } if depth == floor.depth => {}
            Event::Floor { .. } => self.start_floor(game),
            Event::Damage { source, owner, target, amount } => {
                floor.add_hit(Attacker::new(source, owner), Some(target), amount)
            }
            Event::Kill { source, owner, target } => {
                floor.add_kill(Attacker::new(source, owner), Some(target));
                self.first_kill_tick = self.first_kill_tick.or_else(|| Some(self.get_tick_count()));
            }
            Event::Hit { source, owner } => {
                let attacker = Attacker::new(source, owner);
                floor.add_hit(attacker, None, 1);
                floor.hit_count += 1;
                self.last_attacker = Some(attacker);
                self.ticks_to_first_hit.get_or_insert(self.ticks_since_first_step.unwrap_or(0));
            }
            Event::Card { kind } => self.cards.push((floor.depth, kind)),
            Event::Death => {
                let attacker = self.last_attacker.expect("a death follows a hit");
                floor.add_kill(attacker, None);
                self.outcome = Outcome::KilledBy(attacker);
            }
        }
    }

    /// Counts a tick of play that ran with `input`.
    fn count_play_tick(&mut self, input: Input) {
        let first_step = (input.steer != Point::ZERO).then_some(0);
        self.ticks_since_first_step =
            self.ticks_since_first_step.map(|ticks| ticks + 1).or(first_step);
    }

    fn measure_tick(&mut self, game: &Game) {
        let floor = self.floors.last_mut().expect("a run has a floor");
        floor.tick_count += 1;
        floor.fuel_total += 1.0 - f64::from(game.floor.fuel_burned) / f64::from(MAX_FUEL);
        match game.screen {
            Screen::Play if game.floor.tick_count % CROWD_SAMPLE_INTERVAL == 1 => {
                floor.sample_crowd(game)
            }
            Screen::Cards if game.progress.run.level > self.final_progress.run.level => {
                let mut cards = (0..game.menu.row_count).map(|row| game.menu.get_row(row));
                let is_instrument =
                    |card: Kind| card.is_in(Group::Instrument) || card.is_in(Group::Evolution);
                floor.card_count += 1;
                floor.instrument_offer_count += i32::from(cards.any(is_instrument));
                self.first_card_tick = self.first_card_tick.or(Some(self.get_tick_count()));
            }
            Screen::Won => self.outcome = Outcome::Won,
            _ => {}
        }
        self.final_progress = game.progress;
    }
}

/// Splits a game's ticks into runs. Play after the ending counts as a new run.
#[derive(Default)]
pub struct RunTracker {
    seed: u32,
    pub runs: Vec<RunResult>,
    events: Vec<Event>,
}

impl RunTracker {
    pub fn new(seed: u32) -> Self {
        Self { seed, ..Self::default() }
    }

    /// Advances `game` by one tick, and measures that tick.
    pub fn update_game(&mut self, game: &mut Game, input: Input) {
        let previous_tick_count = game.floor.tick_count;
        event_log::update_with_events(game, input, &mut self.events);
        if let Some(run) = self.runs.last_mut().filter(|run| run.outcome == Outcome::Unfinished) {
            // The floor's clock stops in a menu.
            if game.floor.tick_count != previous_tick_count {
                run.count_play_tick(input);
            }
            self.events.iter().for_each(|&event| run.apply_event(event, game));
            if run.outcome != Outcome::WentHome {
                run.measure_tick(game);
            }
        } else if game.progress.run.depth > 0
            // The title's demonstration is not a run.
            && !matches!(game.screen, Screen::Title | Screen::Dead | Screen::Won)
        {
            self.runs.push_mut(RunResult::start(self.seed, game)).measure_tick(game);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use thirteen_below::devtools::bot::{Bot, Strategy};
    use thirteen_below::point::PIXEL;
    use thirteen_below::sim::{Button, MAX_DEFLECTION, TICKS_PER_SECOND};

    fn create_game() -> Box<Game> {
        let mut game: Box<Game> = bytemuck::zeroed_box();
        game.start(1, false);
        game
    }

    #[test]
    fn projectile_kill_names_its_monster() {
        let (mut game, mut tracker) = (create_game(), RunTracker::new(1));
        game.enter_floor(1);
        for _ in 0..2 {
            let steer = Point::new(MAX_DEFLECTION, 0);
            tracker.update_game(&mut game, Input { steer, ..Input::default() });
        }
        game.floor.entities.clear();
        (game.floor.pending_packs, game.progress.run.health) = (0, 1);
        let position = game.floor.hero.position - Point::new(40 * PIXEL, 0);
        game.spawn_at(Kind::Shroom, position).health = i32::MAX / 2;
        (0..10 * TICKS_PER_SECOND).for_each(|_| tracker.update_game(&mut game, Input::default()));

        let killer = Attacker { source: Kind::Shroom.get_attack(0), owner: Kind::Shroom };
        let outcomes: Vec<_> = tracker.runs.iter().map(|run| run.outcome).collect();
        assert_eq!(outcomes, [Outcome::KilledBy(killer)], "the outcome of each run");
    }

    #[test]
    fn time_to_first_hit_starts_at_first_step_and_excludes_menus() {
        let (mut game, mut tracker) = (create_game(), RunTracker::new(1));
        game.enter_floor(2);
        game.progress.run.levels.set(Kind::Lute, 1);
        game.floor.entities.clear();
        game.floor.pending_packs = 0;
        let mut play_ticks = |game: &mut Game, input, tick_count| {
            (0..tick_count).for_each(|_| tracker.update_game(game, input));
        };
        let pause = Input { button: Button::Pause, ..Input::default() };
        play_ticks(&mut game, Input::default(), 100);
        play_ticks(&mut game, Input { steer: Point::new(1, 0), ..Input::default() }, 30);
        for _ in 0..2 {
            play_ticks(&mut game, pause, 1);
            play_ticks(&mut game, Input::default(), 200);
        }
        let position = game.floor.hero.position;
        game.spawn_at(Kind::Shroom.get_attack(0), position);
        play_ticks(&mut game, Input::default(), 1);
        // The rest of the walk, the tick that resumes, the wait, and the tick of the hit.
        assert_eq!(
            tracker.runs[0].ticks_to_first_hit,
            Some(29 + 1 + 200 + 1),
            "the ticks to the first hit"
        );
    }

    #[test]
    fn each_death_ends_one_run_and_title_is_not_a_run() {
        let (mut game, mut tracker) = (create_game(), RunTracker::new(1));
        while !game.is_attract_mode() {
            tracker.update_game(&mut game, Input::default());
        }
        (0..TICKS_PER_SECOND).for_each(|_| tracker.update_game(&mut game, Input::default()));
        assert_eq!(tracker.runs.len(), 0, "the number of runs during the title's demonstration");

        let (mut bot, mut expected) = (Bot::new(Strategy::Ordinary, 1), Vec::new());
        bot.skill.threat_count = 0;
        while expected.len() < 2 {
            let input = bot.next_input(&game);
            tracker.update_game(&mut game, input);
            if game.screen == Screen::Dead && game.screen_age == 0 {
                expected.push((game.progress.run.depth, game.progress.run.kill_count));
            }
        }
        let count_kills = |run: &RunResult| {
            let damage = run.floors.iter().flat_map(|floor| &floor.damage);
            let to_monsters = damage.filter(|((_, target), _)| target.is_some());
            to_monsters.map(|(_, totals)| totals.kill_count).sum::<i32>()
        };
        let actual: Vec<_> =
            tracker.runs.iter().map(|run| (run.get_depth(), count_kills(run))).collect();
        assert_eq!(actual, expected, "the depth and the kills of each run");
    }
}
