//! Starts the event loop, passes its events on, and ends it cleanly.

use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::{Context, Result, anyhow, ensure};
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop, EventLoopProxy};
use winit::window::WindowId;

use super::job::Jobs;
use super::pane::Pane;
use super::running::Running;
use super::{Setup, Visit};
use crate::app::sim_thread::SimThread;
use crate::session::Session;
use crate::simulation::{Backend, Physics};
use crate::system::terminal::tell;

/// Set by Ctrl-C, or by a request to terminate.
static INTERRUPTED: AtomicBool = AtomicBool::new(false);

pub fn is_interrupted() -> bool {
    INTERRUPTED.load(Ordering::Relaxed)
}

/// Called once the window is open.
pub type MakeJobs = Box<dyn FnOnce(&SimThread, &Pane) -> Jobs>;

pub fn run(setup: Setup, visit: Visit, jobs: MakeJobs) -> Result<Jobs> {
    // A bad scene is reported before a display is needed, unless it needs the window's device.
    let session = (setup.physics == Physics::Cpu).then(|| open_session(&setup, Backend::Cpu));
    let session = session.transpose()?;
    let event_loop = EventLoop::new().map_err(no_display)?;
    let proxy = event_loop.create_proxy();
    handle_interrupts(waker(&proxy))?;
    let state = State::Opening(Box::new(Opening {
        setup,
        session,
        visit,
        jobs,
    }));
    let mut shell = Shell { proxy, state };
    let ended = event_loop.run_app(&mut shell);
    match shell.state {
        State::Closed(Some(result)) => {
            ensure!(ended.is_ok(), "the connection to the display was lost");
            Ok(*result?)
        }
        _ => Err(anyhow!("the display closed before the window could open")),
    }
}

fn open_session(setup: &Setup, backend: Backend) -> Result<Session> {
    let (scene, overrides) = (setup.scene.clone(), setup.overrides.clone());
    setup
        .pool
        .install(|| Session::new(scene, overrides, backend, false))
}

fn no_display(error: winit::error::EventLoopError) -> anyhow::Error {
    // winit puts the place in its own source before the cause.
    let error = error.to_string();
    let cause = error
        .strip_prefix("os error at ")
        .and_then(|rest| rest.split_once(": "));
    anyhow!(
        "cannot open a window, for lack of a display: {}\n\
         Run it from a desktop, or under `xvfb-run`. These need no display: `ballpit render`, \
         `bench`, `trace`, `stress --headless` and `compare --model`.",
        cause.map_or(error.as_str(), |(_, cause)| cause)
    )
}

/// Makes the event loop take another turn.
fn waker(proxy: &EventLoopProxy<()>) -> impl Fn() + Send + Sync + 'static {
    let proxy = proxy.clone();
    // Once the loop has ended there is no one to wake.
    move || _ = proxy.send_event(())
}

/// The first interrupt closes the window as Esc does. A second does not wait for that.
fn handle_interrupts(wake: impl Fn() + Send + 'static) -> Result<()> {
    let handler = move || {
        if INTERRUPTED.swap(true, Ordering::Relaxed) {
            std::process::exit(1);
        }
        wake();
    };
    ctrlc::set_handler(handler).context("cannot watch for Ctrl-C")
}

struct Shell<'a> {
    proxy: EventLoopProxy<()>,
    state: State<'a>,
}

enum State<'a> {
    Opening(Box<Opening<'a>>),
    Running(Box<Running<'a>>),
    Closed(Option<Result<Box<Jobs>>>),
}

struct Opening<'a> {
    setup: Setup,
    session: Option<Session>,
    visit: Visit<'a>,
    jobs: MakeJobs,
}

impl<'a> Opening<'a> {
    fn open(self, event_loop: &ActiveEventLoop, proxy: &EventLoopProxy<()>) -> Result<Running<'a>> {
        let pane = Pane::open(event_loop, &self.setup)?;
        if let Some(notice) = pane.gpu.notice() {
            tell(format_args!("note: {notice}"));
        }
        let session = match self.session {
            Some(session) => session,
            None => open_session(&self.setup, pane.backend(self.setup.physics))?,
        };
        let sim = SimThread::spawn(session, self.setup.pool, waker(proxy))?;
        let relay = pane.gpu.relay(waker(proxy));
        let jobs = (self.jobs)(&sim, &pane);
        Ok(Running::new(pane, relay, sim, self.visit, jobs))
    }
}

impl Shell<'_> {
    /// Runs `step` on the open window, and closes it if that fails or asks to.
    fn step(
        &mut self,
        event_loop: &ActiveEventLoop,
        step: impl FnOnce(&mut Running) -> Result<()>,
    ) {
        if let State::Running(running) = &mut self.state {
            let result = step(running);
            if result.is_err() || running.wants_to_close() {
                self.close(event_loop, result);
            }
        }
    }

    /// The surface must go while the event loop still holds the display.
    fn close(&mut self, event_loop: &ActiveEventLoop, result: Result<()>) {
        self.state = match std::mem::replace(&mut self.state, State::Closed(None)) {
            State::Running(running) => {
                State::Closed(Some(result.and(running.close().map(Box::new))))
            }
            other => other,
        };
        event_loop.exit();
    }
}

impl ApplicationHandler for Shell<'_> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        self.state = match std::mem::replace(&mut self.state, State::Closed(None)) {
            State::Opening(opening) => match opening.open(event_loop, &self.proxy) {
                Ok(running) => State::Running(Box::new(running)),
                Err(error) => {
                    event_loop.exit();
                    State::Closed(Some(Err(error)))
                }
            },
            other => other,
        };
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        self.step(event_loop, |running| running.handle(&event));
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        self.step(event_loop, |running| {
            event_loop.set_control_flow(running.agenda()?);
            Ok(())
        });
    }

    fn exiting(&mut self, event_loop: &ActiveEventLoop) {
        self.close(event_loop, Ok(()));
    }
}
