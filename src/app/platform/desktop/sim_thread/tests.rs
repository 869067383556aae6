use std::sync::mpsc::Receiver;
use std::time::Duration;

use super::*;
use crate::frame::Motions;
use crate::pacing::{Mode, Work};
use crate::scene::{Overrides, Scene};
use crate::session::Command;
use crate::simulation::Backend;

/// Only a hang takes this long.
const PATIENCE: Duration = Duration::from_secs(60);

fn session(name: &str, running: bool) -> Session {
    let scene = Scene::load(name, &Overrides::default()).unwrap();
    Session::new(scene, Overrides::default(), Backend::Cpu, running).unwrap()
}

fn pool() -> ThreadPool {
    rayon::ThreadPoolBuilder::new()
        .num_threads(1)
        .build()
        .unwrap()
}

fn spawn(name: &str) -> (SimThread, Receiver<()>) {
    let (waker, wakes) = mpsc::channel();
    let sim = SimThread::spawn(session(name, false), pool(), move || _ = waker.send(()));
    (sim.unwrap(), wakes)
}

fn wait_until(sim: &mut SimThread, wakes: &Receiver<()>, done: impl Fn(&SimThread) -> bool) {
    while !done(sim) {
        wakes.recv_timeout(PATIENCE).unwrap();
        sim.update();
    }
}

#[test]
fn a_paused_thread_ticks_only_when_told() {
    let (mut sim, wakes) = spawn("demo");
    assert_eq!(sim.snapshot().frame.looks.len(), 3);
    sim.command(Command::Step);
    sim.command(Command::Step);
    wait_until(&mut sim, &wakes, SimThread::is_settled);
    thread::sleep(Duration::from_millis(100));
    assert!(!sim.has_news());
    assert_eq!(sim.snapshot().frame.tick, 2);
    sim.join().unwrap();
}

#[test]
fn every_frame_is_whole() {
    let (mut sim, wakes) = spawn("drift");
    sim.pace(Mode::Timer, Work::default());
    sim.command(Command::SetSpeed(4.0));
    sim.command(Command::Start);
    wait_until(&mut sim, &wakes, |sim| {
        let frame = &sim.snapshot().frame;
        let Motions::Host(host) = &frame.motions else {
            unreachable!()
        };
        // The ball starts at x = 10 and moves one pixel a tick.
        assert_eq!(host.motions[0].current[0], 10.0 + frame.tick as f32);
        frame.tick >= 30
    });
    sim.join().unwrap();
}

#[test]
fn an_overloaded_thread_says_so_and_still_obeys() {
    let (mut sim, wakes) = spawn("demo");
    sim.pace(Mode::Sleep, Work::even(Duration::from_millis(60)));
    sim.command(Command::Start);
    wait_until(&mut sim, &wakes, |sim| sim.snapshot().overloaded);
    sim.command(Command::Reset);
    wait_until(&mut sim, &wakes, SimThread::is_settled);
    let status = &sim.snapshot().status;
    assert_eq!((status.running, status.tick), (false, 0));
    sim.join().unwrap();
}

#[test]
fn a_panic_wakes_the_window_and_becomes_an_error() {
    let (waker, wakes) = mpsc::channel();
    let has_panicked = AtomicBool::new(false);
    let wake = move || {
        assert!(has_panicked.swap(true, Ordering::Relaxed), "out of bounds");
        waker.send(()).unwrap();
    };
    let mut sim = SimThread::spawn(session("demo", false), pool(), wake).unwrap();
    sim.command(Command::Step);
    wait_until(&mut sim, &wakes, SimThread::has_stopped);
    let message = sim.join().unwrap_err().to_string();
    assert_eq!(message, "the simulation thread panicked: out of bounds");
}

#[test]
fn a_lost_device_ends_the_thread_with_the_reason() {
    let gpu = crate::device::testing::private();
    let (mut sim, wakes) = spawn("demo");
    sim.command(Command::SetBackend(Backend::Gpu(gpu.clone())));
    sim.command(Command::Start);
    wait_until(&mut sim, &wakes, SimThread::is_settled);
    gpu.device.destroy();
    wait_until(&mut sim, &wakes, SimThread::has_stopped);
    let message = format!("{:#}", sim.join().unwrap_err());
    assert!(
        message.contains("the graphics device was lost"),
        "{message}"
    );
}

#[test]
fn a_steady_tick_and_hand_over_allocate_nothing() {
    let (_messages, inbox) = mpsc::channel();
    let (input, mut output) = triple_buffer::triple_buffer(&Snapshot::default());
    let mut worker = Worker::new(session("gas", true), inbox, input);
    let allocations = pool().install(move || {
        let mut ticks = |count| {
            for _ in 0..count {
                worker.tick().unwrap();
                output.update();
            }
        };
        ticks(30);
        allocation_counter::measure(|| ticks(20)).count_total
    });
    assert_eq!(allocations, 0);
}

#[test]
fn a_click_and_a_save_that_are_still_waiting_at_the_end_are_carried_out() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("last.toml");
    let (messages, inbox) = mpsc::channel();
    for command in [Command::Add([500.0, 50.0]), Command::Save(path.clone())] {
        messages.send(Message::Session(command)).unwrap();
    }
    let (input, _output) = triple_buffer::triple_buffer(&Snapshot::default());
    let mut worker = Worker::new(session("demo", false), inbox, input);
    worker.run(&AtomicBool::new(true), &|| ()).unwrap();
    let saved = Scene::load(path.to_str().unwrap(), &Overrides::default());
    assert_eq!(saved.unwrap().count(), 4);
}
