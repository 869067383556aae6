use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use serde_json::json;

use super::shared::forget_unmentioned;
use crate::scene::built_ins;
use crate::session::testing::Driver;
use crate::session::{Build, Command, Overlays, Status};
use crate::simulation::Backend;
use crate::stress::testing::{costs, unlimited};
use crate::stress::{Observation, Search};

/// Carries each status to another thread, which has its own memory of shared values. Returns its
/// length on the wire, once it is seen to have arrived whole.
fn courier() -> impl FnMut(&Status) -> usize {
    let ((outbox, inbox), (answer, answers)) = (mpsc::channel::<Vec<u8>>(), mpsc::channel());
    thread::spawn(move || {
        for bytes in inbox {
            let status: Status = postcard::from_bytes(&bytes).unwrap();
            forget_unmentioned();
            answer.send(format!("{status:?}")).unwrap();
        }
    });
    move |status| {
        let bytes = postcard::to_stdvec(status).unwrap();
        forget_unmentioned();
        let length = bytes.len();
        outbox.send(bytes).unwrap();
        assert_eq!(answers.recv().unwrap(), format!("{status:?}"));
        length
    }
}

fn everything() -> Command {
    Command::Show(Overlays {
        measurements: true,
        editor: true,
        ..Overlays::default()
    })
}

#[test]
fn the_status_of_every_built_in_scene_arrives_whole() {
    let (mut driver, mut carry) = (Driver::open("demo"), courier());
    for built_in in built_ins() {
        let open = Command::Open(built_in.name.into());
        for command in [open, everything(), Command::SelectNext, Command::Step] {
            driver.send([command]);
            carry(&driver.status);
        }
    }
}

#[test]
fn a_long_history_is_not_sent_again_and_survives_a_rewind() {
    let (mut driver, mut carry) = (Driver::open("demo"), courier());
    driver.send([everything()]);
    driver.send(vec![Command::Step; 1_000]);
    let first = carry(&driver.status);
    driver.send([Command::Step]);
    // Of eight blocks, only the last has changed.
    assert!(carry(&driver.status) < first / 4);
    for command in [
        Command::Seek(300),
        Command::Add([50.0, 50.0]),
        Command::Step,
    ] {
        driver.send([command]);
        carry(&driver.status);
    }
}

#[test]
fn commands_arrive_as_they_were_sent() {
    let set = Build::Set {
        targets: Vec::new(),
        key: "radius",
        value: Some(json!([0.1, 3])),
        continues: true,
    };
    let commands = vec![
        Command::Build(set),
        Command::SetBackend(Backend::Cpu),
        everything(),
    ];
    let bytes = postcard::to_stdvec(&commands).unwrap();
    let arrived: Vec<Command> = postcard::from_bytes(&bytes).unwrap();
    assert_eq!(format!("{arrived:?}"), format!("{commands:?}"));
}

#[test]
fn a_search_arrives_as_it_stood() {
    let (mut search, mut ticks) = (unlimited(), 0);
    while search.standing().steps.len() < 2 {
        ticks += 1;
        search.observe(Observation {
            now: Duration::from_millis(7 * ticks),
            ticks,
            warning: Some("too fast"),
            ..costs(7.0, 0.0).unwrap()
        });
    }
    let arrived: Search = serde_json::from_str(&serde_json::to_string(&search).unwrap()).unwrap();
    assert_eq!(format!("{arrived:?}"), format!("{search:?}"));
}
