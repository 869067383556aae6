use std::fs;
use std::time::{Duration, Instant};

use image::RgbImage;
use tempfile::TempDir;

use super::*;
use crate::device::{Relay, testing};
use crate::film::Treatment;
use crate::session::Overlays;
use crate::session::testing::Driver;
use crate::simulation::Backend;
use crate::solver::Laws;
use crate::ui::Order;

/// At tick N its ball is at (20 + 2N, 30). A tick is a GIF's shortest frame.
const GLIDE: &str = "world = [160, 60]\ntick_ms = 20\nbackground = 'black'\n\
    [[ball]]\nposition = [20, 30]\nvelocity = [2, 0]\nradius = 6\ncolor = 'red'";

/// Stands in for the window's loop.
struct Desk {
    driver: Driver,
    exporter: Exporter,
    relay: Relay,
    folder: TempDir,
}

fn order(format: Format, ticks: Option<std::ops::RangeInclusive<u64>>) -> Order {
    Order {
        name: String::new(),
        format,
        ticks,
        speed: 1.0,
        size: [160, 60],
        view: None,
        world: [160.0, 60.0],
        treatment: Treatment::default(),
    }
}

impl Desk {
    fn new() -> Self {
        let gpu = testing::private();
        Self {
            driver: Driver::parse(GLIDE),
            exporter: Exporter::new(&gpu, Draw::Auto, 1, || ()),
            relay: gpu.relay(|| ()),
            folder: TempDir::new().unwrap(),
        }
    }

    fn path(&self) -> PathBuf {
        self.folder.path().join("out")
    }

    fn files(&self) -> usize {
        fs::read_dir(&self.folder).unwrap().count()
    }

    fn start(&mut self, order: Order) {
        let (parcel, request) = Parcel::of(Box::new(order));
        self.driver.send([request]);
        self.exporter.start(parcel, Place::At(self.path())).unwrap();
    }

    /// Turns the loop until `is_so`, with a limit that only a hang reaches.
    fn turn_until(&mut self, is_so: impl Fn(&Export) -> bool) {
        let start = Instant::now();
        loop {
            self.relay.pump();
            self.driver.send(self.exporter.update());
            if is_so(&self.exporter.state) {
                return;
            }
            assert!(start.elapsed().as_secs() < 90, "{:?}", self.exporter.state);
            thread::sleep(Duration::from_millis(1));
        }
    }

    /// Returns the notice.
    fn finish(&mut self) -> &str {
        self.turn_until(|state| matches!(state, Export::Done(_)));
        self.driver.notice()
    }

    fn picture(&mut self, order: Order) -> RgbImage {
        self.start(order);
        self.finish();
        let bytes = fs::read(self.path()).unwrap();
        image::load_from_memory(&bytes).unwrap().into_rgb8()
    }

    /// Where the red ball is in each frame of the GIF.
    fn play(&self) -> Vec<[f64; 2]> {
        let mut options = gif::DecodeOptions::new();
        options.set_color_output(gif::ColorOutput::RGBA);
        let gif = options.read_info(fs::File::open(self.path()).unwrap());
        let mut shown = image::RgbaImage::new(160, 60);
        let frames = gif.unwrap().into_iter().map(Result::unwrap).map(|frame| {
            let [width, height] = [frame.width, frame.height].map(u32::from);
            let change = image::RgbaImage::from_raw(width, height, frame.buffer.into()).unwrap();
            image::imageops::overlay(&mut shown, &change, frame.left.into(), frame.top.into());
            red_ball(&image::buffer::ConvertBuffer::convert(&shown))
        });
        frames.collect()
    }
}

/// The centre of all that is red, by how red it is.
fn red_ball(picture: &RgbImage) -> [f64; 2] {
    let mut sums = [0.0; 3];
    for (x, y, pixel) in picture.enumerate_pixels() {
        let redness = f64::from(pixel[0].saturating_sub(pixel[1]));
        for (sum, term) in sums.iter_mut().zip([x, y, 1]) {
            *sum += redness * f64::from(term);
        }
    }
    [sums[0] / sums[2] + 0.5, sums[1] / sums[2] + 0.5]
}

/// Antialiasing and a GIF's palette move a centre by far less than this.
#[track_caller]
fn assert_at(found: [f64; 2], expected: [f64; 2]) {
    let distance = (found[0] - expected[0]).hypot(found[1] - expected[1]);
    assert!(distance < 0.2, "{found:?} is not {expected:?}");
}

#[test]
fn a_clip_replays_the_edits_on_either_solver_whatever_the_session_does_meanwhile() {
    for is_on_gpu in [false, true] {
        let mut desk = Desk::new();
        let gpu = desk.exporter.gpu.clone();
        (desk.driver).send(is_on_gpu.then_some(Command::SetBackend(Backend::Gpu(gpu))));
        desk.driver.run(10);
        // The ball is picked up at (40, 30), and thrown back from (100, 20).
        desk.driver.send([
            Command::Press {
                at: [40.0, 30.0],
                slack: 0.0,
            },
            Command::Drag {
                to: [100.0, 20.0],
                reach: 1.0,
            },
            Command::Release([-4.0, 0.0]),
        ]);
        desk.driver.run(10);
        for (ticks, speed, path) in [
            (8..=12, 2.0, vec![[36, 30], [100, 20], [92, 20]]),
            (11..=12, 0.5, vec![[96, 20], [94, 20], [92, 20]]),
        ] {
            desk.start(Order {
                speed,
                ..order(Format::Gif, Some(ticks))
            });
            desk.driver.send([Command::Seek(3)]);
            assert!(desk.finish().starts_with("Saved"));
            let found = desk.play();
            assert_eq!(found.len(), path.len());
            for (found, expected) in found.into_iter().zip(path) {
                assert_at(found, expected.map(f64::from));
            }
        }
    }
}

#[test]
fn a_picture_shows_the_present_through_the_view_and_can_follow_a_ball() {
    let mut desk = Desk::new();
    desk.driver.run(25);
    let mut close = Order {
        view: Some([40.0, 10.0, 120.0, 40.0]),
        ..order(Format::Png, None)
    };
    assert_at(red_ball(&desk.picture(close.clone())), [60.0, 40.0]);
    close.treatment.followed = Some(0);
    assert_at(red_ball(&desk.picture(close)), [80.0, 30.0]);
}

#[test]
fn trails_and_colour_by_speed_are_as_they_are_switched_now() {
    let mut desk = Desk::new();
    desk.driver.run(30);
    desk.driver.send([
        Command::Step,
        Command::Show(Overlays {
            trails: true,
            color_by_speed: Some(true),
            ..Overlays::default()
        }),
    ]);
    let picture = desk.picture(order(Format::Png, Some(0..=30)));
    let [behind, ball, ahead] = [60, 80, 100].map(|x| picture[(x, 30)].0);
    assert!(behind[0] > 50 && ahead == [0; 3], "{behind:?}");
    assert!(ball[1] > 0, "{ball:?}");
}

#[test]
fn a_cancelled_clip_and_one_cut_short_by_closing_leave_only_the_older_file() {
    for closes in [false, true] {
        let mut desk = Desk::new();
        fs::write(desk.path(), "older").unwrap();
        desk.driver.run(1000);
        desk.start(Order {
            speed: 0.01,
            ..order(Format::Gif, Some(0..=1000))
        });
        desk.turn_until(|state| matches!(state, Export::Running { share, .. } if *share > 0.0));
        assert!(desk.exporter.is_recording() && desk.files() == 2);
        let path = desk.path();
        if closes {
            drop(desk.relay);
            desk.exporter.close();
        } else {
            desk.exporter.cancel();
            assert_eq!(desk.finish(), "Cancelled, so out was not written.");
        }
        assert_eq!(fs::read(path).unwrap(), b"older");
        assert_eq!(fs::read_dir(&desk.folder).unwrap().count(), 1);
    }
}

#[test]
fn ticks_that_the_timeline_no_longer_holds_are_refused() {
    let mut desk = Desk::new();
    desk.driver.run(20);
    // An edit in the past discards the future.
    let laws = Laws {
        damping: 0.5,
        ..desk.driver.status.laws
    };
    desk.driver.send([Command::Seek(5), Command::SetLaws(laws)]);
    desk.start(order(Format::Gif, Some(0..=20)));
    assert!(desk.finish().contains("only ticks 0 to 5"));
    assert_eq!(desk.files(), 0);
}

#[test]
fn a_table_and_a_picture_are_finished_though_the_window_closes() {
    let mut desk = Desk::new();
    let (picture, table) = (desk.path(), desk.folder.path().join("table.csv"));
    desk.start(order(Format::Png, None));
    let parcel = Parcel::Table("a,b\n".into());
    (desk.exporter.start(parcel, Place::At(table.clone()))).unwrap();
    drop(desk.relay);
    desk.exporter.close();
    assert_eq!(fs::read(table).unwrap(), b"a,b\n");
    assert!(fs::read(picture).unwrap().starts_with(b"\x89PNG"));
}
