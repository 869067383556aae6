//! Starts the event loop, passes its events on, and ends it cleanly.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use anyhow::{Context, Result, anyhow, ensure};
use winit::application::ApplicationHandler;
use winit::event::{StartCause, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop, EventLoopProxy};
use winit::window::WindowId;

use super::Setup;
use super::SimThread;
use super::dialogs::FileDialogs;
use super::exporter::Exporter;
use super::keeper_thread::KeeperThread;
use super::modal_loop::{ModalLoop, Moment};
use super::pane::Pane;
use crate::app::Visit;
use crate::app::job::Jobs;
use crate::app::running::{Parts, Running};
use crate::pacing::clock;
use crate::session::Session;
use crate::simulation::{Backend, Physics};
use crate::system::terminal::tell;
use crate::system::{exit, launch};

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
    let mut shell = Shell {
        modal_loop: ModalLoop::new(waker(&proxy))?,
        proxy,
        state,
    };
    exit_when_winit_loses_the_display();
    let ended = event_loop.run_app(&mut shell);
    match shell.state {
        State::Closed(Some(result)) => {
            ensure!(ended.is_ok(), "the connection to the display was lost");
            Ok(*result?)
        }
        _ => Err(anyhow!("the display closed before the window could open")),
    }
}

/// Xlib meets a lost server by exiting with status 1, which does the exit duties. winit panics instead
/// if it is the first to find out, as when the server goes during a change of focus.
fn exit_when_winit_loses_the_display() {
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        let is_winits = (panic.location()).is_some_and(|at| at.file().contains("winit"));
        if is_winits && crate::error::panic_message(panic.payload()).contains("Connection(") {
            crate::system::terminal::tell(format_args!(
                "error: the connection to the display was lost"
            ));
            std::process::exit(1);
        }
        report(panic);
    }));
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

/// The first interrupt closes the window. A second does not wait for a long tick to end.
fn handle_interrupts(wake: impl Fn() + Send + 'static) -> Result<()> {
    let handler = move || {
        if INTERRUPTED.swap(true, Ordering::Relaxed) {
            exit::now(1);
        }
        wake();
    };
    ctrlc::set_handler(handler).context("cannot watch for Ctrl-C")
}

struct Shell {
    proxy: EventLoopProxy<()>,
    modal_loop: ModalLoop,
    state: State,
}

enum State {
    Opening(Box<Opening>),
    Running(Box<Running>),
    Closed(Option<Result<Box<Jobs>>>),
}

struct Opening {
    setup: Setup,
    session: Option<Session>,
    visit: Visit,
    jobs: MakeJobs,
}

impl Opening {
    fn open(self, event_loop: &ActiveEventLoop, proxy: &EventLoopProxy<()>) -> Result<Running> {
        let pane = Pane::open(event_loop, &self.setup)?;
        if let Some(notice) = pane.gpu.notice() {
            tell(format_args!("note: {notice}"));
        }
        let mut session = match self.session {
            Some(session) => session,
            None => open_session(&self.setup, pane.backend(self.setup.physics))?,
        };
        let mut keeper = KeeperThread::spawn(&mut session, waker(proxy))?;
        let sim = SimThread::spawn(session, self.setup.pool, waker(proxy))?;
        keeper.guard(sim.stopper());
        let parts = Parts {
            relay: pane.gpu.relay(waker(proxy)),
            jobs: (self.jobs)(&sim, &pane),
            dialogs: FileDialogs::new(waker(proxy)),
            exporter: Exporter::new(&pane.gpu, self.setup.draw, sim.threads, waker(proxy)),
            pane,
            sim,
            keeper,
        };
        Running::new(parts, self.visit)
    }
}

impl Shell {
    /// Gives the open window its event, and its agenda if that is due. Closes the window if either
    /// fails or asks to.
    fn step(&mut self, event_loop: &ActiveEventLoop, moment: Moment, event: Option<&WindowEvent>) {
        let State::Running(running) = &mut self.state else {
            return;
        };
        let handled = event.map_or(Ok(()), |event| running.handle(event));
        let agenda = || {
            let wake = running.agenda()?;
            let deadline = Instant::now() + wake.saturating_sub(clock::now());
            event_loop.set_control_flow(ControlFlow::WaitUntil(deadline));
            Ok(wake)
        };
        let result = handled.and_then(|()| self.modal_loop.follow(moment, clock::now(), agenda));
        if result.is_err() || running.wants_to_close() {
            self.close(event_loop, result);
        }
    }

    /// The surface must go while the event loop still holds the display. All that must be saved is
    /// saved here, because on macOS `run_app` may never return.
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

impl State {
    /// What `run_app`'s callers would have reported, had the system let it return.
    fn take_unreported(&mut self) -> Result<()> {
        if let Self::Closed(closed) = self
            && let Some(jobs) = closed.take().transpose()?
        {
            let is_cut_short = jobs.is_for_command();
            ensure!(
                !is_cut_short,
                "the measurement was stopped before it finished"
            );
        }
        Ok(())
    }
}

impl ApplicationHandler for Shell {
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

    fn new_events(&mut self, event_loop: &ActiveEventLoop, _: StartCause) {
        self.step(event_loop, Moment::Woke, None);
    }

    fn user_event(&mut self, event_loop: &ActiveEventLoop, (): ()) {
        self.step(event_loop, Moment::Event, None);
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        self.step(event_loop, Moment::Event, Some(&event));
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        self.step(event_loop, Moment::AboutToWait, None);
    }

    /// If the window is still open, the system is ending the loop. On macOS that is Cmd-Q, the
    /// Dock's Quit or a logout, and the process exits with status 0 as soon as this returns.
    fn exiting(&mut self, event_loop: &ActiveEventLoop) {
        let is_terminating = cfg!(target_os = "macos") && matches!(self.state, State::Running(_));
        self.close(event_loop, Ok(()));
        if is_terminating && let Err(error) = self.state.take_unreported() {
            launch::report(&error);
            exit::now(1);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::app::job::Job;

    #[test]
    fn cmd_q_hides_neither_a_failure_to_save_nor_an_unfinished_measurement() {
        let unreported = |closed: Result<Jobs>| {
            let outcome = State::Closed(Some(closed.map(Box::new))).take_unreported();
            outcome.err().map(|error| error.to_string())
        };
        assert_eq!(unreported(Ok(Jobs::default())), None);
        assert_eq!(unreported(Err(anyhow!("disk full"))).unwrap(), "disk full");
        let job = Job::quick_compare(Default::default());
        let measuring = Jobs::for_command(job, Box::new(|_, _| ()));
        assert!(unreported(Ok(measuring)).unwrap().contains("stopped"));
    }
}
