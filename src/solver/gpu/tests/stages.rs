//! Each stage against its twin. The two start from the same buffers, read back from the device.

use bytemuck::{Pod, cast_slice};
use egui::Vec2;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

use super::twins::{self, Aim, Link, Pressed, Support};
use super::*;
use crate::solver::gpu::dispatcher::{Dispatcher, Name};
use crate::solver::gpu::plan::Pace;
use crate::solver::gpu::shared::{Ball, GROUP, NONE, Params, SCAN_BLOCK, STALLED, Tally};

/// Some tens of roundings of a position near 100 px.
const CLOSE: f32 = 5e-4;

struct Rig {
    solver: GpuSolver,
    params: Params,
}

impl Rig {
    fn new(solver: GpuSolver, bulk_speed: f32) -> Self {
        let pace = Pace {
            bulk_speed,
            ..Pace::default()
        };
        let params = solver.setting.plan(pace).unwrap().params;
        let mut rig = Self { solver, params };
        rig.set(params);
        rig.dispatcher().clear("tally");
        rig
    }

    /// Overlapping balls of three levels, a few of them fast, in one corner of a world. In a vast
    /// one, cells share slots.
    fn jumble(side: f64, laws: Laws) -> Self {
        let mut chance = Pcg64Mcg::seed_from_u64(1);
        let bodies: Vec<_> = (0..900)
            .map(|id| {
                let radius = chance.random_range(0.6..1.4) * [4.0, 1.0][usize::from(id % 90 > 0)];
                let speed = [20.0, 0.4][usize::from(id % 70 > 0)];
                let position = [0; 2].map(|_| chance.random_range(radius..120.0 - radius));
                let velocity = [0; 2].map(|_| chance.random_range(-speed..speed));
                ball(position, velocity, radius)
            })
            .collect();
        Self::new(solver(&bodies, [side; 2], laws), 0.4)
    }

    fn set(&mut self, params: Params) {
        self.dispatcher().set_params(params).unwrap();
        self.params = params;
    }

    fn dispatcher(&mut self) -> &mut Dispatcher {
        self.solver.dispatcher.get_mut()
    }

    fn run(&mut self, stage: Name) {
        let count = self.params.count;
        self.dispatcher().run(stage, count).unwrap();
    }

    fn first<T: Pod>(&mut self, name: Name, count: u32) -> Vec<T> {
        self.dispatcher().read(name, 0, count as usize).unwrap()
    }

    /// A value for each ball.
    fn read<T: Pod>(&mut self, name: Name) -> Vec<T> {
        self.first(name, self.params.count)
    }

    fn tally(&mut self) -> Tally {
        self.first("tally", 1)[0]
    }

    fn sort(&mut self) -> Vec<Ball> {
        let (count, slots) = (self.params.count, self.solver.setting.grid.slots);
        self.dispatcher().bin(count).unwrap();
        self.dispatcher().sort(count, slots, true).unwrap();
        self.read("balls")
    }

    fn aims(&mut self) -> Vec<Aim> {
        let count = self.tally().aimed;
        self.first("aims", count)
    }

    /// A value for each link of each ball.
    fn by_link<T: Pod>(&mut self, name: Name) -> Vec<Vec<T>> {
        let starts: Vec<u32> = self.first("link_starts", self.params.count + 1);
        let values: Vec<T> = self.first(name, starts[starts.len() - 1]);
        let of_ball = |ends: &[u32]| values[ends[0] as usize..ends[1] as usize].to_vec();
        starts.windows(2).map(of_ball).collect()
    }

    fn links(&mut self) -> Vec<Vec<Link>> {
        self.by_link("links")
    }

    /// Every aim is a true impact, and for each true one of `seekers`, one of its two balls has
    /// an aim that is no later: a slow ball leaves it to a fast one to find it.
    fn check_aims(&mut self, seekers: &[u32]) {
        let (params, balls, aims) = (self.params, self.read::<Ball>("balls"), self.aims());
        for aim in aims.iter().filter(|aim| aim.partner != NONE) {
            let time = twins::time_of(&params, &balls, aim.ball, aim.partner);
            assert!(
                time.is_some_and(|time| (time - aim.time).abs() < CLOSE),
                "{aim:?} {time:?}"
            );
        }
        let expected = (seekers.iter()).filter_map(|&ball| twins::aim(&params, &balls, ball));
        let expected: Vec<_> = expected.collect();
        assert!(expected.len() > 30);
        for wanted in expected {
            let covers = |aim: &Aim| {
                wanted.balls().contains(&(aim.ball as usize)) && aim.time < wanted.time + CLOSE
            };
            assert!(aims.iter().any(covers), "{wanted:?}");
        }
    }
}

fn is_close(a: [f32; 2], b: [f32; 2]) -> bool {
    (Vec2::from(a) - Vec2::from(b)).length() < CLOSE
}

#[track_caller]
fn assert_alike(found: &[Ball], expected: &[Ball]) {
    assert_eq!(found.len(), expected.len());
    for (a, b) in found.iter().zip(expected) {
        let moves_alike = is_close(a.position, b.position) && is_close(a.velocity, b.velocity);
        let same = (a.tag, a.radius, a.mass) == (b.tag, b.radius, b.mass);
        assert!(
            same && moves_alike && (a.clock - b.clock).abs() < CLOSE,
            "{a:?}\n{b:?}"
        );
    }
}

#[test]
fn sum_blocks_and_scan_blocks() {
    let mut dispatcher = Dispatcher::new(&device::for_tests()).unwrap();
    let mut chance = Pcg64Mcg::seed_from_u64(1);
    // The last has more blocks than a workgroup has threads.
    for count in [1, SCAN_BLOCK - 1, SCAN_BLOCK, (GROUP + 2) * SCAN_BLOCK + 7] {
        let values: Vec<u32> = (0..count).map(|_| chance.random_range(0..9)).collect();
        let blocks = count / SCAN_BLOCK + 1;
        (dispatcher.reserve("slot_starts", (4 * blocks * SCAN_BLOCK).into())).unwrap();
        dispatcher
            .reserve("block_sums", (4 * blocks).into())
            .unwrap();
        dispatcher
            .write("slot_starts", 0, cast_slice(&values))
            .unwrap();
        dispatcher.scan("slot_starts", count).unwrap();
        let sums: Vec<u32> = dispatcher.read("slot_starts", 0, values.len() + 1).unwrap();
        assert!(sums == twins::scan(values), "{count} values");
    }
}

#[test]
fn bin_scatter_and_gather() {
    for (side, gather) in [(120.0, "gather_first"), (60_000.0, "gather")] {
        let mut rig = Rig::jumble(side, laws(0.05, 1.0));
        let (params, slots) = (rig.params, rig.solver.setting.grid.slots);
        let balls: Vec<Ball> = rig.read("balls");
        let marks: Vec<_> = (0..params.count).map(|old| [old as f32, 1.0]).collect();
        (rig.dispatcher()
            .write("old_previous", 0, cast_slice(&marks)))
        .unwrap();

        rig.run("bin");
        let places: Vec<[u32; 2]> = rig.read("places");
        let mut counts = vec![0; slots as usize];
        for (ball, [slot, _]) in balls.iter().zip(&places) {
            assert_eq!(*slot, twins::bin(&params, ball));
            counts[*slot as usize] += 1;
        }
        assert_eq!(rig.first::<u32>("slot_counts", slots), counts);

        rig.dispatcher().swap("balls", "old_balls");
        rig.dispatcher().swap("slot_counts", "slot_starts");
        (rig.dispatcher()
            .write("slot_counts", 0, cast_slice(&counts)))
        .unwrap();
        rig.dispatcher().scan("slot_starts", slots).unwrap();
        rig.run("scatter");
        assert_eq!(
            rig.first::<u32>("slot_counts", slots),
            vec![0; slots as usize]
        );
        let mut arrivals: Vec<_> = (0..params.count).collect();
        arrivals.sort_by_key(|&old| places[old as usize]);
        assert_eq!(rig.read::<u32>("arrivals"), arrivals);

        rig.run(gather);
        let order = twins::gather(&params, &balls);
        let sorted: Vec<_> = order.iter().map(|&old| balls[old as usize]).collect();
        let positions: Vec<_> = sorted.iter().map(|ball| ball.position).collect();
        assert_eq!(rig.read::<u32>("origins"), order);
        assert_eq!(rig.read::<Ball>("balls"), sorted);
        assert_eq!(rig.read::<[f32; 2]>("anchors"), positions);
        let previous = match gather {
            "gather_first" => positions,
            _ => order.iter().map(|&old| marks[old as usize]).collect(),
        };
        assert_eq!(rig.read::<[f32; 2]>("previous"), previous);
    }
}

#[test]
fn aim_all_claim_strike_and_aim() {
    for (side, gravity) in [(120.0, 0.0), (120.0, 0.05), (60_000.0, 0.0)] {
        let mut rig = Rig::jumble(side, laws(gravity, 1.0));
        let params = rig.params;
        let mut balls = rig.sort();
        rig.run("aim_all");
        rig.check_aims(&Vec::from_iter(0..params.count));

        let aims = rig.aims();
        let winners = twins::claim(&aims);
        assert!(winners.len() > 30 && winners.len() < aims.len());
        rig.run("claim");
        let locks: Vec<[u32; 4]> = rig.read("locks");
        for aim in &winners {
            let [a, b] = aim.balls().map(|index| locks[index][1]);
            assert!(a != 0 && a == b, "{aim:?} does not own its balls");
        }

        rig.run("strike");
        for &aim in &winners {
            twins::strike(&params, &mut balls, aim);
        }
        assert_alike(&rig.read("balls"), &balls);
        let struck = winners.iter().map(|aim| aim.balls()[1] as u32);
        let mut expected: Vec<_> = aims.iter().map(|aim| aim.ball).chain(struck).collect();
        expected.sort_unstable();
        expected.dedup();
        let count = rig.tally().waiting;
        let mut waiting: Vec<u32> = rig.first("waiting", count);
        waiting.sort_unstable();
        assert_eq!(waiting, expected);

        rig.run("aim");
        rig.check_aims(&waiting);
    }
}

#[test]
fn finish() {
    let gas = "world = 'auto'\n[[crowd]]\ncount = 400\nradius = 1\ncover = 0.55\nspeed = 0.24";
    let mut rig = Rig::new(start(&written(gas)), 0.8);
    let before = rig.sort();
    rig.run("aim_all");
    rig.dispatcher().finish_impacts().unwrap();

    let mut balls = before.clone();
    twins::finish(&rig.params, &mut balls);
    assert!(balls.iter().zip(&before).filter(|(a, b)| a != b).count() > 50);
    assert_alike(&rig.read("balls"), &balls);
    assert!(rig.aims().is_empty());
}

#[test]
fn stall_and_advance() {
    let mut rig = Rig::jumble(120.0, Laws::default());
    rig.set(Params {
        damping: 0.9,
        ..rig.params
    });
    let (params, balls) = (rig.params, rig.sort());
    rig.run("aim_all");
    let times = twins::stall(&params, &balls, &rig.aims());
    rig.run("stall");
    rig.run("advance");

    let advance = |(index, ball)| {
        twins::advance(
            &params,
            ball,
            times[index],
            twins::parting(&params, &balls, index),
        )
    };
    let expected: Vec<_> = balls.iter().enumerate().map(advance).collect();
    assert_alike(&rig.read("balls"), &expected);
    let tally = rig.tally();
    let speeds = expected
        .iter()
        .map(|ball| speed(&ball.body(&Default::default())));
    assert_within(tally.top_speed.into(), speeds.fold(0.0, f64::max), 1e-4);
    assert_eq!(tally.reports, STALLED);
    for (ball, [slot, _]) in rig
        .read::<Ball>("balls")
        .iter()
        .zip(rig.read::<[u32; 2]>("places"))
    {
        assert_eq!(slot, twins::bin(&params, ball));
    }
}

#[test]
fn count_links_link_press_and_release() {
    // Part of the way through its fall: some balls are loaded, some landing and some in the air.
    let mut solver = start(&standard("pile", 900));
    solver.after(40);
    let mut rig = Rig::new(solver, 0.0);
    let count = rig.params.count;
    rig.set(Params {
        linked_count: count,
        carry: 0.5,
        ..rig.params
    });
    let (params, old_links) = (rig.params, rig.links());
    let balls = rig.sort();
    let origins: Vec<u32> = rig.read("origins");
    rig.dispatcher().link(count).unwrap();

    let (mut links, supports) = (rig.links(), rig.read::<Support>("supports"));
    for (index, links) in links.iter().enumerate() {
        let mut others: Vec<_> = links.iter().map(|link| link.other).collect();
        others.sort_unstable();
        assert_eq!(others, twins::link(&params, &balls, index));
        let give = twins::count_links(&balls, index, &others);
        assert_within(supports[index].give.into(), give.into(), 1e-4);
        for link in links {
            let mut old = old_links[origins[index] as usize].iter();
            let old = old.find(|old| old.other == origins[link.other as usize]);
            assert_eq!(link.force, old.map_or(0.0, |old| 0.5 * old.force));
        }
    }
    assert!(
        links
            .iter()
            .flatten()
            .filter(|link| link.force > 0.0)
            .count()
            > 300
    );

    for _ in 0..2 {
        let (old, supports) = (rig.read("pressed"), rig.read("supports"));
        let histories = rig.by_link("histories");
        rig.dispatcher().swap("pressed", "old_pressed");
        rig.run("press");
        let (pressed, pressed_links) = (rig.read::<Pressed>("pressed"), rig.links());
        let ends: Vec<Support> = rig.read("supports");
        for (index, found) in pressed.iter().enumerate() {
            let state = (&balls[..], &supports[..], &old[..]);
            let (end, velocity) =
                twins::press(&params, state, index, &mut links[index], &histories[index]);
            let alike = is_close(found.shift, end.shift)
                && is_close(found.predicted, end.predicted)
                && is_close(ends[index].velocity, velocity);
            assert!(alike, "{found:?} {end:?}");
            for (found, link) in pressed_links[index].iter().zip(&links[index]) {
                assert_within(found.force.into(), link.force.into(), 1e-3);
            }
        }
    }

    let (pressed, supports) = (
        rig.read::<Pressed>("pressed"),
        rig.read::<Support>("supports"),
    );
    rig.run("release");
    let release = |(index, ball): (usize, _)| {
        twins::release(&params, ball, pressed[index].shift, supports[index])
    };
    let expected: Vec<_> = balls.iter().enumerate().map(release).collect();
    assert_alike(&rig.read("balls"), &expected);
}
