//! Gets the person's attention. Never takes the focus, a click or a key.
//!
//! [`notify`] tries each [`Way`] in turn until one works.

mod x11;

use std::fs::OpenOptions;
use std::io::Write;
use std::process::{Command, Stdio};
use std::sync::mpsc;
use std::time::Duration;

use serde::Serialize;

const FLASH: Duration = Duration::from_millis(500);
const OPACITY: f64 = 0.25;
/// A display server or notification service that takes longer counts as absent.
const PATIENCE: Duration = Duration::from_secs(5);
const IS_MACOS: bool = cfg!(target_os = "macos");

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Way {
    Flash,
    DesktopNotification,
    Bell,
}

#[derive(Debug, Default, Serialize)]
pub struct Outcome {
    pub way: Option<Way>,
    /// Why each way before it did not work.
    pub failures: Vec<String>,
}

type Attempt = Result<(), Box<dyn std::error::Error + Send + Sync>>;

/// An attempt that hangs is left behind in its thread, so the process should end soon after.
pub fn notify(title: &str, message: &str) -> Outcome {
    let mut failures = Vec::new();
    for way in [Way::Flash, Way::DesktopNotification, Way::Bell] {
        let (sender, receiver) = mpsc::channel();
        let (title, message) = (title.to_owned(), message.to_owned());
        std::thread::spawn(move || sender.send(way.attempt(&title, &message)));
        match receiver.recv_timeout(PATIENCE).unwrap_or_else(|_| Err("no answer".into())) {
            Ok(()) => return Outcome { way: Some(way), failures },
            Err(cause) => failures.push(format!("{}: {cause}", way.name())),
        }
    }
    Outcome { way: None, failures }
}

impl Way {
    pub fn name(self) -> &'static str {
        match self {
            Self::Flash => "flash",
            Self::DesktopNotification => "desktop notification",
            Self::Bell => "terminal bell",
        }
    }

    fn attempt(self, title: &str, message: &str) -> Attempt {
        match self {
            Self::Flash if IS_MACOS => {
                run("osascript", &["-l", "JavaScript", "-e", &cocoa_flash()])
            }
            Self::Flash => x11::flash(),
            Self::DesktopNotification if IS_MACOS => {
                let script =
                    "on run {heading, body}\ndisplay notification body with title heading\nend run";
                run("osascript", &["-e", script, "--", title, message])
            }
            // The body may be read as markup, and the summary never is.
            Self::DesktopNotification => run(
                "notify-send",
                &["--app-name=interlinked", "--", &format!("{title}: {message}")],
            ),
            Self::Bell => {
                Ok(OpenOptions::new().write(true).open("/dev/tty")?.write_all(b"\x07")?)
            }
        }
    }
}

fn run(program: &str, arguments: &[&str]) -> Attempt {
    let output = Command::new(program).args(arguments).stdin(Stdio::null()).output();
    let output = output.map_err(|error| format!("cannot run {program}: {error}"))?;
    let said = String::from_utf8_lossy(&output.stderr);
    if output.status.success() {
        Ok(())
    } else {
        Err(format!("{program} failed: {}", said.trim()).into())
    }
}

/// A borderless window on each screen, above everything, in a process with no Dock icon.
fn cocoa_flash() -> String {
    let seconds = FLASH.as_secs_f64();
    format!(
        "ObjC.import('Cocoa');
        $.NSApplication.sharedApplication.setActivationPolicy(1);
        const windows = $.NSScreen.screens.js.map(screen => {{
            const it = $.NSWindow.alloc.initWithContentRectStyleMaskBackingDefer(screen.frame, 0, 2, false);
            it.backgroundColor = $.NSColor.whiteColor;
            it.alphaValue = {OPACITY};
            it.ignoresMouseEvents = true;
            it.level = 1000;
            it.orderFrontRegardless;
            return it;
        }});
        $.NSRunLoop.currentRunLoop.runUntilDate($.NSDate.dateWithTimeIntervalSinceNow({seconds}));"
    )
}
