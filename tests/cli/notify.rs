use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};

use interlinked_testkit::World;
use serde_json::json;

use crate::support::{bash, eventually, hook, payload, world};

/// A project whose `notify-send` writes down its last argument.
fn notified() -> World {
    let world = world();
    world.write(
        "../send",
        format!("#!/bin/sh\necho \"$3\" >> '{}'\n", world.path("../sent").display()),
    );
    world.sh(&format!(
        "install ../send '{}' && : > ../sent",
        world.bin.join("notify-send").display()
    ));
    world
}

#[test]
fn only_a_main_agent_that_is_done_or_waiting_notifies() {
    let world = notified().with_unsaved_work();
    world.sh("interlinked notify off");
    hook(&world, "codex", "Stop", json!({}));
    world.sh("interlinked notify on");
    hook(&world, "codex", "Stop", json!({ "stop_hook_active": true }));
    hook(&world, "codex", "SubagentStop", json!({ "agent_id": "a" }));
    hook(&world, "codex", "PreToolUse", bash("git reset --hard"));
    hook(&world, "claude-code", "Notification", json!({ "notification_type": "idle_prompt" }));

    let mut expected = String::new();
    for (runner, event, fields, news) in [
        ("claude-code", "Stop", json!({}), "Claude Code is done"),
        (
            "claude-code",
            "PreToolUse",
            bash("git reset --hard"),
            "Claude Code waits for your approval",
        ),
        ("codex", "PermissionRequest", bash("ls"), "Codex waits for your approval"),
        (
            "gemini-cli",
            "Notification",
            json!({ "notification_type": "ToolPermission" }),
            "Gemini CLI waits for your approval",
        ),
    ] {
        hook(&world, runner, event, fields);
        expected += &format!("shop: {news}\n");
        eventually(news, || world.read("../sent") == expected);
        std::fs::File::open(world.path(".interlinked/notify.lock")).unwrap().lock().unwrap();
    }
}

#[test]
#[ignore = "needs script"]
fn the_bell_is_the_last_resort() {
    let world = world();
    let line = format!("PATH='{}' interlinked notify test", world.bin.display());
    let on_terminal = world.sh(&format!("script -qec \"{line}\" /dev/null"));
    assert!(
        on_terminal.contains('\x07') && on_terminal.contains("by a terminal bell"),
        "{on_terminal}"
    );
    assert_eq!(world.run(&format!("setsid -w env {line}"), "").code, Some(1));
}

struct Started(Child);

impl Drop for Started {
    fn drop(&mut self) {
        let _ = rustix::process::kill_process(
            rustix::process::Pid::from_child(&self.0),
            rustix::process::Signal::TERM,
        );
        let _ = self.0.wait();
    }
}

const WIDTH: usize = 640;
const HEIGHT: usize = 200;

/// Two black monitors side by side.
fn display(world: &World) -> (Started, String) {
    let mut xvfb = world.command("Xvfb");
    xvfb.args("-displayfd 1 -nolisten tcp -noreset -br -screen 0 640x200x24".split(' '));
    let mut server = Started(xvfb.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap());
    let number = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let export = format!("export DISPLAY=:{number};");
    world.sh(&format!("{export} xrandr --setmonitor L 320/1x200/1+0+0 none && xrandr --setmonitor R 320/1x200/1+320+0 none"));
    (server, export)
}

/// How bright each monitor is in a screenshot, in percent.
fn brightness(world: &World, export: &str) -> [usize; 2] {
    world.sh(&format!("{export} import -silent -window root -depth 8 gray:../screen"));
    let pixels = std::fs::read(world.path("../screen")).unwrap();
    let half = |side: usize| {
        pixels
            .chunks(WIDTH / 2)
            .skip(side)
            .step_by(2)
            .flatten()
            .map(|it| usize::from(*it))
            .sum::<usize>()
    };
    [0, 1].map(|side| (half(side) * 200 / (WIDTH / 2 * HEIGHT * 255)).div_ceil(2))
}

#[test]
#[ignore = "needs Xvfb and its tools"]
fn the_flash_is_faint_on_every_monitor_and_takes_no_input() {
    let world = notified();
    world.sh("interlinked notify on");
    let (_server, export) = display(&world);
    let input =
        || world.sh(&format!("{export} xdotool getmouselocation; xdotool getwindowfocus -f"));
    let undisturbed = input();
    let check = || {
        // On a busy machine a flash may be over before the screenshot.
        eventually("a flash is seen", || {
            let line = format!("{export} interlinked-hook --runner claude-code --event Stop");
            assert_eq!(world.run(&line, payload(&world, "Stop", json!({}))).stdout, "");
            let (before, during, after) =
                (brightness(&world, &export), input(), brightness(&world, &export));
            assert_eq!(during, undisturbed);
            assert!(
                before.iter().chain(&after).all(|percent| *percent <= 26),
                "{before:?} {after:?}"
            );
            before == [25, 25] && after == before
        });
        eventually("it is over", || brightness(&world, &export) == [0, 0]);
    };
    check();
    let _compositor = Started(
        world
            .command("sh")
            .args(["-c", &format!("{export} hsetroot -solid black; exec xcompmgr")])
            .spawn()
            .unwrap(),
    );
    check();
    assert_eq!(world.read("../sent"), "");
}
