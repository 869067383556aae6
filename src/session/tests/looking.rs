use super::*;
use crate::solver::{Hit, Wall};

fn measuring() -> Command {
    Command::Show(Overlays {
        measurements: true,
        ..Overlays::default()
    })
}

#[test]
fn a_step_tells_what_the_selected_ball_hit() {
    for rules in ["physical", "classic"] {
        // The first ball meets the second in tick 3, and that one the right wall in tick 7.
        let mut driver = Driver::parse(&format!(
            "rules = '{rules}'\nworld = [133, 100]\n\
             [[ball]]\nposition = [60, 50]\nvelocity = [4, 0]\n[[ball]]\nposition = [101, 50]"
        ));
        driver.send(click([101.0, 50.0]));
        let mut step = |command| {
            driver.send([command]);
            driver.status.selection.clone().unwrap().last_tick.unwrap()
        };
        let stories: Vec<_> = (0..8).map(|_| step(Command::Step)).collect();
        let hits: Vec<_> = stories
            .iter()
            .flat_map(|story| story.hits.clone().unwrap())
            .collect();
        assert_eq!(hits, [Hit::Ball(0), Hit::Wall(Wall::Right)], "{rules}");
        assert_eq!(stories[2].before.velocity, [0.0, 0.0]);
        assert_eq!(stories[2].after.velocity, [4.0, 0.0]);
        assert_eq!(step(Command::Seek(3)), stories[2]);
    }
}

#[test]
fn energy_and_momentum_are_the_textbook_sums() {
    let mut driver = Driver::parse(
        "world = [200, 100]\ngravity = 0.5\n\
         [[ball]]\nposition = [50, 30]\nvelocity = [3, -4]\nradius = 10\nmass = 2\n\
         [[ball]]\nposition = [150, 90]\nvelocity = [-1, 0]\nradius = 10\nmass = 4",
    );
    driver.send([measuring()]);
    let totals = driver.status.measurements.latest.unwrap().totals;
    assert_eq!(totals.energy.kinetic(), 25.0 + 2.0);
    assert_eq!(totals.energy.potential, 2.0 * 0.5 * 60.0);
    assert_eq!(totals.momentum, [2.0, -8.0]);
    // The centre of mass carries P²/2M = 68/12 of the energy.
    assert!((totals.temperature - (27.0 - 68.0 / 12.0) / 2.0).abs() < 1e-12);
    assert_eq!(totals.centre_of_mass, Some([700.0 / 6.0, 70.0]));
    assert_eq!((totals.balls, totals.area), (2, 20_000.0));
}

#[test]
fn the_speeds_of_a_gas_lie_on_the_maxwell_boltzmann_curve() {
    let mut driver = Driver::open("gas");
    driver.send([measuring()]);
    let width = HISTOGRAM_END / BINS as f64;
    for (bin, density) in driver.status.measurements.histogram.into_iter().enumerate() {
        let expected = maxwell_boltzmann((bin as f64 + 0.5) * width);
        // The fullest bin holds about 1,070 of the 10,000 balls, so its deviation is 0.026.
        assert!((density - expected).abs() < 0.1, "bin {bin}: {density}");
    }
}

#[test]
fn arrows_are_for_the_balls_in_view_if_there_are_few() {
    let show = |corner| {
        Command::Show(Overlays {
            arrows: Some([[0.0; 2], [corner; 2]]),
            ..Overlays::default()
        })
    };
    let mut driver = Driver::open("gas");
    driver.send([show(1_000.0)]);
    assert!(driver.status.arrows.crowded && driver.status.arrows.marks.is_empty());
    driver.send([show(40.0)]);
    let bodies = driver.bodies();
    let in_view = bodies
        .iter()
        .filter(|body| body.position.iter().all(|&x| x <= 40.0));
    assert_eq!(driver.status.arrows.marks.len(), in_view.count());
}

#[test]
fn half_moved_frames_leave_the_simulation_whole() {
    let (mut faulty, mut sound) = (Driver::open("demo"), Driver::open("demo"));
    let show = |half_moved| {
        Command::Show(Overlays {
            half_moved,
            ..Overlays::default()
        })
    };
    let drawn = |driver: &mut Driver| driver.frame.motions.host_mut().motions.clone();
    faulty.send([show(true)]);
    for _ in 0..5 {
        faulty.run(1);
        sound.run(1);
        assert_ne!(drawn(&mut faulty), drawn(&mut sound));
    }
    let version = faulty.frame.version;
    faulty.send([show(false)]);
    assert_eq!(drawn(&mut faulty), drawn(&mut sound));
    assert_ne!(faulty.frame.version, version);
}
