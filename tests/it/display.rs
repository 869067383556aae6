//! Displays of the tests' own, Xvfb, headless sway or `tests/screen.py`, and the program running on them.
//!
//! Nothing here waits for a fixed time: it waits until something is so, with a limit that only a
//! hang reaches.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::os::unix::fs::MetadataExt;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use tempfile::TempDir;

const PATIENCE: Duration = Duration::from_secs(90);
const NOBODY: u32 = 65534;

/// Drawing in software takes every core, so windows take turns.
static TURN: Mutex<()> = Mutex::new(());

pub fn wait_for<T>(what: &str, mut check: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    loop {
        if let Some(found) = check() {
            return found;
        }
        assert!(start.elapsed() < PATIENCE, "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}

/// A child that does not outlive its test.
struct Process(Child);

impl Process {
    /// Each program used here is in the Debian package of its name.
    fn start(command: &mut Command) -> Self {
        let program = command.get_program().to_string_lossy().to_lowercase();
        let missing = |error| panic!("cannot run {program} ({error}); try `apt install {program}`");
        Self(command.spawn().unwrap_or_else(missing))
    }

    fn signal(&self, name: &str) {
        let kill = format!("kill -{name} {}", self.0.id());
        Command::new("sh").args(["-c", &kill]).status().unwrap();
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if matches!(self.0.try_wait(), Ok(None)) {
            // Asked politely, a server removes its socket. The program quits at the second asking.
            for name in ["CONT", "TERM", "INT"] {
                self.signal(name);
            }
            self.0.wait().ok();
        }
    }
}

pub struct Display {
    manager: Option<Process>,
    server: Process,
    variables: Vec<(&'static str, String)>,
    dir: TempDir,
    _turn: MutexGuard<'static, ()>,
}

impl Display {
    /// With no window manager, so that a window opens at the corner and takes any size.
    pub fn xvfb() -> Self {
        let turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
        let dir = TempDir::new().unwrap();
        let mut xvfb = Command::new("Xvfb");
        xvfb.args("-displayfd 1 -noreset -nolisten tcp -nocursor -screen 0 1024x768x24".split(' '));
        xvfb.arg("-fbdir").arg(dir.path());
        let mut server = Process::start(xvfb.stdout(Stdio::piped()).stderr(Stdio::null()));
        let number = BufReader::new(server.0.stdout.as_mut().unwrap())
            .lines()
            .next();
        let variables = vec![(
            "DISPLAY",
            format!(":{}", number.expect("Xvfb failed").unwrap()),
        )];
        Self {
            manager: None,
            server,
            variables,
            dir,
            _turn: turn,
        }
    }

    pub fn openbox() -> Self {
        let mut display = Self::xvfb();
        // The first key from xdotool changes the keymap, and openbox misses its own shortcuts while
        // it grabs them anew.
        display.xdotool("key shift");
        let mut openbox = display.command("openbox");
        openbox.args(["--sm-disable", "--startup", "touch ready"]);
        display.manager = Some(Process::start(
            openbox.stdout(Stdio::null()).stderr(Stdio::null()),
        ));
        wait_for("openbox", || display.path("ready").exists().then_some(()));
        display
    }

    pub fn sway(refresh_hz: u32) -> Self {
        let turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
        // Not in `TMPDIR`, which another user may be unable to enter.
        let dir = TempDir::new_in("/tmp").unwrap();
        let config = dir.path().join("config");
        let output = format!("output HEADLESS-1 mode --custom 640x360@{refresh_hz}Hz");
        fs::write(
            &config,
            format!("xwayland disable\nswaybg_command -\n{output}\n"),
        )
        .unwrap();
        let socket = dir.path().join("sway.sock").display().to_string();
        let mut sway = Command::new("sway");
        sway.arg("-c").arg(&config).current_dir(&dir).env_clear();
        sway.envs(["HOME", "XDG_RUNTIME_DIR"].map(|name| (name, dir.path())));
        sway.envs([
            ("WLR_BACKENDS", "headless"),
            ("WLR_RENDERER", "pixman"),
            ("SWAYSOCK", &socket),
        ]);
        sway.env("WLR_LIBINPUT_NO_DEVICES", "1")
            .env("PATH", std::env::var_os("PATH").unwrap());
        // Sway refuses to run as root.
        if fs::metadata(&config).unwrap().uid() == 0 {
            for path in [&config, dir.path()] {
                std::os::unix::fs::chown(path, Some(NOBODY), Some(NOBODY)).unwrap();
            }
            sway.uid(NOBODY).gid(NOBODY);
        }
        let server = Process::start(sway.stderr(Stdio::null()));
        let variables = vec![
            ("WAYLAND_DISPLAY", "wayland-1".into()),
            ("SWAYSOCK", socket),
        ];
        let display = Self {
            manager: None,
            server,
            variables,
            dir,
            _turn: turn,
        };
        wait_for("sway", || display.ask("swaymsg", "-t get_version"));
        display
    }

    /// A Wayland display with a true refresh grid, for one client.
    pub fn screen(options: &str) -> Self {
        let turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
        // Not in `TMPDIR`, which may be too long for a socket's path.
        let dir = TempDir::new_in("/tmp").unwrap();
        let mut screen = Command::new("python3");
        screen.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/screen.py"));
        screen.arg("screen").args(options.split(' '));
        let server = Process::start(screen.current_dir(&dir).stdout(Stdio::piped()));
        let variables = vec![
            ("WAYLAND_DISPLAY", "screen".into()),
            // Mesa's layer for choosing a device would be a second client.
            ("NODEVICE_SELECT", "1".into()),
        ];
        let display = Self {
            manager: None,
            server,
            variables,
            dir,
            _turn: turn,
        };
        wait_for("the screen", || {
            display.path("screen").exists().then_some(())
        });
        display
    }

    /// What the screen saw, once its client has left.
    pub fn seen(&mut self) -> serde_json::Value {
        serde_json::from_reader(self.server.0.stdout.take().unwrap()).unwrap()
    }

    /// A file in this display's directory, where its programs run.
    pub fn path(&self, name: &str) -> PathBuf {
        self.dir.path().join(name)
    }

    /// The files there that are still being saved.
    pub fn being_saved(&self) -> impl Iterator<Item = fs::DirEntry> {
        let files = fs::read_dir(&self.dir).unwrap().flatten();
        files.filter(|file| file.file_name().to_string_lossy().starts_with(".ballpit-"))
    }

    pub fn bytes_written(&self) -> u64 {
        let sizes = self
            .being_saved()
            .map(|file| file.metadata().unwrap().len());
        sizes.sum()
    }

    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command
            .env_remove("DISPLAY")
            .env_remove("WAYLAND_DISPLAY")
            .env_remove("WAYLAND_SOCKET");
        // These would lead to the user's own drafts, folders and dialogs.
        for name in [
            "XDG_STATE_HOME",
            "XDG_CONFIG_HOME",
            "DBUS_SESSION_BUS_ADDRESS",
        ] {
            command.env_remove(name);
        }
        command.envs(["HOME", "XDG_RUNTIME_DIR"].map(|name| (name, self.dir.path())));
        command.envs(self.variables.clone()).current_dir(&self.dir);
        command
    }

    /// What a tool prints, if it succeeds.
    pub fn ask(&self, tool: &str, arguments: &str) -> Option<String> {
        let output = self.command(tool).args(arguments.split(' ')).output();
        let output = output.unwrap_or_else(|error| panic!("install {tool}: {error}"));
        output
            .status
            .success()
            .then(|| String::from_utf8_lossy(&output.stdout).trim().into())
    }

    pub fn xdotool(&self, arguments: &str) {
        assert!(
            self.ask("xdotool", arguments).is_some(),
            "xdotool {arguments}"
        );
    }

    pub fn swaymsg(&self, arguments: &str) {
        assert!(
            self.ask("swaymsg", &format!("-- {arguments}")).is_some(),
            "swaymsg {arguments}"
        );
    }

    /// Words such as `A=b` in `line` are environment variables, and the others are arguments.
    pub fn start(&self, line: &str) -> Ballpit {
        let mut command = self.command(env!("CARGO_BIN_EXE_ballpit"));
        for word in line.split_whitespace() {
            match word.split_once('=') {
                Some((name, value)) => command.env(name, value),
                None => command.arg(word),
            };
        }
        let dir = TempDir::new().unwrap();
        let file = |name| File::create(dir.path().join(name)).unwrap();
        command.stdin(Stdio::null());
        command.stdout(file("stdout")).stderr(file("stderr"));
        Ballpit {
            process: Process::start(&mut command),
            dir,
        }
    }

    /// Waits for the X11 window of a scene, gives it the keyboard, and returns its id.
    pub fn focus(&self, scene: &str) -> String {
        let search = format!("search --onlyvisible --name ^Ballpit:.{scene}$");
        let id = wait_for("the window", || self.ask("xdotool", &search));
        self.xdotool(&format!("windowfocus --sync {id}"));
        id
    }

    pub fn unplug(&self) {
        self.server.signal("TERM");
    }

    /// The middle of the pixels on Xvfb's screen that have exactly this colour.
    pub fn find(&self, [red, green, blue]: [u8; 3]) -> Option<[f64; 2]> {
        // An XWD file: a header of big-endian words, a colour map, and rows of BGRX pixels.
        let file = fs::read(self.path("Xvfb_screen0")).unwrap();
        let word = |index: usize| u32::from_be_bytes(file.as_chunks().0[index]) as usize;
        let (pixels, _) = file[word(0) + 12 * word(19)..].as_chunks::<4>();
        let width = word(12) / 4;
        let (mut count, mut x, mut y) = (0, 0, 0);
        for (index, pixel) in pixels.iter().enumerate() {
            if pixel[..3] == [blue, green, red] {
                (count, x, y) = (count + 1, x + index % width, y + index / width);
            }
        }
        (count > 0).then(|| [x, y].map(|sum| sum as f64 / f64::from(count) + 0.5))
    }
}

pub struct Ballpit {
    process: Process,
    dir: TempDir,
}

impl Drop for Ballpit {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!(
                "its stderr: {:?}",
                fs::read_to_string(self.dir.path().join("stderr"))
            );
        }
    }
}

#[derive(Debug)]
pub struct Exit {
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Ballpit {
    /// Lets it write no more than this many bytes to any file from now on.
    pub fn limit_files(&self, bytes: usize) {
        let limit = [
            format!("--pid={}", self.process.0.id()),
            format!("--fsize={bytes}:"),
        ];
        let status = Command::new("prlimit").args(limit).status();
        assert!(status.expect("install util-linux").success());
    }

    pub fn signal(&self, name: &str) {
        self.process.signal(name);
    }

    pub fn exit(mut self) -> Exit {
        let status = wait_for("the program to end", || self.process.0.try_wait().unwrap()).code();
        let [stdout, stderr] = ["stdout", "stderr"]
            .map(|name| fs::read_to_string(self.dir.path().join(name)).unwrap());
        assert!(!stderr.contains("panicked"), "{stderr}");
        Exit {
            status,
            stdout,
            stderr,
        }
    }

    pub fn succeeds(self) -> Exit {
        let exit = self.exit();
        assert_eq!(exit.status, Some(0), "{exit:?}");
        exit
    }

    pub fn fails(self, status: i32, phrases: &[&str]) {
        let exit = self.exit();
        assert_eq!(exit.status, Some(status), "{exit:?}");
        assert!(
            phrases.iter().all(|phrase| exit.stderr.contains(phrase)),
            "{exit:?}"
        );
    }
}
