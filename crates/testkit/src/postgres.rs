//! A real PostgreSQL of a test's own, with its default settings.

use std::fs;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicU16, Ordering};
use std::time::Duration;

use rustix::process::{Pid, Signal, geteuid, kill_process};
use tempfile::TempDir;

/// Below the ports that the system hands out, so that none is taken while the server is down.
const FIRST_PORT: u16 = 15432;

pub struct Postgres {
    pub url: String,
    host: String,
    port: String,
    folder: TempDir,
    process: Option<Child>,
}

impl Postgres {
    pub fn start() -> Self {
        static PORTS: AtomicU16 = AtomicU16::new(FIRST_PORT);
        // All of 127.0.0.0/8 is loopback, which gives each process of tests an address of its own.
        let [_, a, b, c] = std::process::id().to_be_bytes();
        let host = format!("127.{}.{b}.{c}", a + 1);
        let port = PORTS.fetch_add(1, Ordering::Relaxed).to_string();
        let url = format!("postgres://interlinked@{host}:{port}/postgres");
        let folder = TempDir::with_prefix("postgres-").unwrap();
        let mut postgres = Self { url, host, port, folder, process: None };

        let mut init = postgres.command("initdb");
        init.args(["--username=interlinked", "--auth=trust", "--no-sync", "--encoding=UTF8"]);
        let done = init.output().unwrap();
        assert!(done.status.success(), "{}", String::from_utf8_lossy(&done.stderr));
        postgres.resume();
        postgres
    }

    /// Starts it on the data that it has, and waits for its recovery.
    pub fn resume(&mut self) {
        let log = self.folder.path().join("log");
        let mut server = self.command("postgres");
        server.args(["-h", &self.host, "-p", &self.port, "-k", ""]);
        self.process = Some(server.stderr(fs::File::create(&log).unwrap()).spawn().unwrap());
        let mut probe = self.command("pg_isready");
        probe.args(["--dbname", &self.url]);
        while !probe.status().unwrap().success() {
            let ended = self.process.as_mut().unwrap().try_wait().unwrap();
            assert!(ended.is_none(), "{}", fs::read_to_string(&log).unwrap());
            std::thread::sleep(Duration::from_millis(100));
        }
    }

    /// SIGKILL, for every one of its processes.
    pub fn kill(&mut self) {
        let Some(mut process) = self.process.take() else { return };
        let (id, parent) = (process.id(), Pid::from_child(&process));
        // Stopped, it can neither start another child nor reap one, whose id might then be reused.
        let _ = kill_process(parent, Signal::STOP);
        let children = fs::read_to_string(format!("/proc/{id}/task/{id}/children")).unwrap();
        let children: Vec<i32> =
            children.split_whitespace().map(|id| id.parse().unwrap()).collect();
        for pid in children.iter().filter_map(|id| Pid::from_raw(*id)).chain([parent]) {
            let _ = kill_process(pid, Signal::KILL);
        }
        process.wait().unwrap();
        // It would refuse to start while any of them has its shared memory.
        let has_memory = |id| fs::read(format!("/proc/{id}/maps")).is_ok_and(|it| !it.is_empty());
        while children.iter().any(has_memory) {
            std::thread::sleep(Duration::from_millis(10));
        }
    }

    /// One of PostgreSQL's programs. They refuse to run as root, so root becomes another user in a
    /// namespace. That also works where root is itself such a disguise, with no second user.
    pub fn command(&self, program: &str) -> Command {
        let versions = fs::read_dir("/usr/lib/postgresql").into_iter().flatten();
        let folders = versions.map(|version| version.unwrap().path().join("bin"));
        let folder: Option<PathBuf> = folders.filter(|bin| bin.join("postgres").exists()).max();
        let program = folder.expect("PostgreSQL is missing; run `.ci/run install`").join(program);
        let mut command =
            Command::new(if geteuid().is_root() { "unshare".as_ref() } else { &*program });
        if geteuid().is_root() {
            command.args(["--map-user=nobody", "--map-group=nogroup"]).arg(program);
        }
        command
            .env_clear()
            .env("PATH", "/usr/bin:/bin")
            .env("PGDATA", self.folder.path().join("data"));
        command.current_dir(&self.folder).stdin(Stdio::null()).stdout(Stdio::null());
        command
    }
}

impl Drop for Postgres {
    /// SIGQUIT makes it end its children and give back its shared memory.
    fn drop(&mut self) {
        if let Some(mut process) = self.process.take() {
            let _ = kill_process(Pid::from_child(&process), Signal::QUIT);
            let _ = process.wait();
        }
    }
}
