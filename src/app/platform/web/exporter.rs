//! The page's half of an export: it draws the frames that the worker sends, reads each back without
//! waiting, and downloads the file.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use js_sys::Array;

use super::SimThread;
use super::post::{self, Picture, ToWorker};
use crate::device::{Fetch, Gpu};
use crate::film::Lens;
use crate::output::record::{Format, Gif, write_png};
use crate::output::save::{Place, save};
use crate::render::{Draw, Shot};
use crate::session::Command;
use crate::system::terminal::shown;
use crate::system::{files, memory};
use crate::ui::{Export, Order};

pub enum Parcel {
    Table(String),
    Pictures(Box<Order>),
}

impl Parcel {
    /// No dialog comes between this and the start, so there is nothing to fix yet.
    pub fn order(order: Box<Order>, _: &mut SimThread) -> Self {
        Self::Pictures(order)
    }

    /// `None` for a table.
    pub fn format(&self) -> Option<Format> {
        match self {
            Self::Table(_) => None,
            Self::Pictures(order) => Some(order.format),
        }
    }
}

pub struct Exporter {
    gpu: Gpu,
    job: Option<Job>,
    /// Of the latest job. Pictures for an earlier one may still be on their way.
    number: u32,
    notices: Vec<Command>,
    pub state: Export,
}

struct Job {
    path: PathBuf,
    format: Format,
    lens: Lens,
    picture: Picture,
    /// While the device is drawing `picture`.
    fetch: Option<Fetch>,
    gif: Option<Gif<Vec<u8>>>,
}

impl Exporter {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            gpu: gpu.clone(),
            job: None,
            number: 0,
            notices: Vec::new(),
            state: Export::Idle,
        }
    }

    pub fn start(&mut self, parcel: Parcel, place: Place) -> Result<()> {
        let path = place.path();
        let order = match parcel {
            Parcel::Pictures(order) => order,
            Parcel::Table(text) => {
                save(path, |out| Ok(out.write_all(text.as_bytes())?))?;
                self.notices.push(Command::Announce(saved(path)));
                return Ok(());
            }
        };
        ensure!(order.format != Format::Mp4, "MP4 needs the desktop program");
        ensure!(self.job.is_none(), "another export is still being made");
        self.job = Some(Job {
            path: path.to_owned(),
            format: order.format,
            lens: Lens::new(&self.gpu, Draw::Auto, order.optics()?)?,
            picture: Picture {
                frame: Box::default(),
                shot: Shot::default(),
                fps: 0.0,
                share: 0.0,
            },
            fetch: None,
            gif: None,
        });
        self.number += 1;
        post::send(&ToWorker::Shoot(self.number, order), &[]);
        Ok(())
    }

    pub(super) fn receive(
        &mut self,
        number: u32,
        picture: Result<Picture, String>,
        packet: &Array,
    ) {
        if let Some(job) = self.job.as_mut().filter(|_| number == self.number) {
            let drawn = picture.map_err(anyhow::Error::msg);
            if let Err(error) = drawn.and_then(|picture| job.draw(&self.gpu, picture, packet)) {
                self.end(Err(error));
            }
        }
    }

    /// Whether it must be updated until the device has finished.
    pub(super) fn awaits_device(&self) -> bool {
        self.job.as_ref().is_some_and(|job| job.fetch.is_some())
    }

    pub(super) fn move_to(&mut self, gpu: &Gpu) {
        self.gpu = gpu.clone();
        self.end(Err(anyhow!(
            "the export was lost with the graphics context"
        )));
    }

    pub fn cancel(&mut self) {
        if let Some(name) = self.job.as_ref().map(|job| shown(&job.path)) {
            self.end(Ok(format!("Cancelled, so {name} was not written.")));
        }
    }

    /// Brings `state` up to date. Returns a notice for each job that has ended.
    pub fn update(&mut self) -> Vec<Command> {
        if let Some(job) = &mut self.job {
            self.state = Export::Running {
                name: shown(&job.path),
                share: job.picture.share,
            };
            if let Some(outcome) = job.develop().transpose() {
                self.end(outcome);
            }
        }
        std::mem::take(&mut self.notices)
    }

    fn end(&mut self, outcome: Result<String>) {
        if self.job.take().is_some() {
            post::send(&ToWorker::StopShooting, &[]);
            let words = outcome.map_err(|error| format!("{error:#}"));
            self.state = Export::Done(words.clone());
            (self.notices).push(words.map_or_else(Command::Report, Command::Announce));
        }
    }
}

impl Job {
    fn draw(&mut self, gpu: &Gpu, mut picture: Picture, packet: &Array) -> Result<()> {
        post::fill(&mut picture.frame, &mut self.picture.frame, packet);
        self.lens.screen.submit(&picture.frame, &picture.shot)?;
        self.fetch = Some(gpu.fetch_texture(self.lens.screen.texture())?);
        self.picture = picture;
        Ok(())
    }

    /// Takes the picture if the device has finished it. Returns the news once the file is saved.
    fn develop(&mut self) -> Result<Option<String>> {
        let Some(pixels) = self.fetch.as_mut().map_or(Ok(None), |fetch| fetch())? else {
            return Ok(None);
        };
        self.fetch = None;
        let image = self.lens.optics.mount(self.lens.screen.picture_of(pixels)?);
        if self.format == Format::Png {
            save(&self.path, |out| write_png(out, &image))?;
            return Ok(Some(saved(&self.path)));
        }
        let mut gif = match self.gif.take() {
            Some(gif) => gif,
            None => Gif::new(Vec::new(), image.dimensions().into(), self.picture.fps)?,
        };
        gif.add(image)?;
        // The file is copied twice on its way out.
        memory::check(2 * gif.file().len() as u64, "saving this clip").context("cannot export")?;
        if self.picture.share < 1.0 {
            self.gif = Some(gif);
            post::send(&ToWorker::NextPicture, &[]);
            return Ok(None);
        }
        files::write(&self.path, gif.finish()?);
        Ok(Some(saved(&self.path)))
    }
}

fn saved(path: &Path) -> String {
    format!("Saved {}", files::whereabouts(path))
}
