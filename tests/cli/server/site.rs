//! A database, and servers on it.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Child, ExitStatus, Stdio};

use interlinked_testkit::{Postgres, Run, World};
use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;

use super::Client;
use crate::support::world;

/// Of everybody whom [`Site::add`] adds.
pub const PASSWORD: &str = "made-up & long ünough";

pub struct Site {
    pub world: World,
    pub postgres: Option<Postgres>,
    pub database: String,
}

pub struct Server {
    pub url: String,
    process: Child,
    log: PathBuf,
}

impl Site {
    pub fn sqlite() -> Self {
        let world = world();
        let database = world.root.join("team.sqlite").display().to_string();
        Self { world, postgres: None, database }
    }

    pub fn postgres() -> Self {
        let postgres = Postgres::start();
        Self { world: world(), database: postgres.url.clone(), postgres: Some(postgres) }
    }

    /// `interlinked serve` with `arguments`, and the password on its input.
    pub fn run(&self, arguments: &str) -> Run {
        self.world
            .run(&format!("interlinked serve --database {} {arguments}", self.database), PASSWORD)
    }

    #[track_caller]
    pub fn admin(&self, arguments: &str) -> Value {
        self.run(&format!("{arguments} --json")).json()
    }

    /// Adds a person, and gives a token of theirs.
    pub fn add(&self, user: &str, workspace: &str) -> String {
        self.admin(&format!("user add {user} --workspace {workspace} --password-stdin"));
        self.token(user)
    }

    pub fn token(&self, arguments: &str) -> String {
        self.admin(&format!("token create {arguments}"))["token"].as_str().unwrap().into()
    }

    /// A server that needs a login, with ada and bo in the workspace `shop`.
    pub fn team(&self) -> (Server, Client, Client) {
        let (ada, bo) = (self.add("ada", "shop"), self.add("bo", "shop"));
        let server = self.serve("--auth --rate 100000");
        let (ada, bo) = (server.client(&ada), server.client(&bo));
        (server, ada, bo)
    }

    pub fn serve(&self, flags: &str) -> Server {
        let listen = if flags.contains("--listen") { "" } else { "--listen 127.0.0.1:0" };
        let log = self.world.root.join(format!("server-{}.log", fastrand::u64(..)));
        let mut command = self.world.command("/bin/sh");
        command.args(["-c", &format!("exec interlinked serve --json {listen} {flags}")]);
        command.env("INTERLINKED_DATABASE_URL", &self.database);
        let mut process =
            command.stdout(Stdio::piped()).stderr(File::create(&log).unwrap()).spawn().unwrap();
        let ready = BufReader::new(process.stdout.take().unwrap()).lines().next();
        let mut server = Server { url: String::new(), process, log };
        let ready = ready.unwrap_or_else(|| panic!("{}", server.log())).unwrap();
        server.url = serde_json::from_str::<Value>(&ready).unwrap()["url"].as_str().unwrap().into();
        server
    }

    /// Goes behind the server's back, to let time pass.
    pub fn sql(&self, statement: &str) {
        match &self.postgres {
            Some(postgres) => {
                let mut psql = postgres.command("psql");
                assert!(psql.args([&self.database, "-c", statement]).status().unwrap().success());
            }
            None => rusqlite::Connection::open(&self.database)
                .unwrap()
                .execute_batch(statement)
                .unwrap(),
        }
    }

    /// All that is stored, as text.
    pub fn dump(&self) -> String {
        let bytes = match &self.postgres {
            Some(postgres) => {
                postgres
                    .command("pg_dump")
                    .arg(&self.database)
                    .stdout(Stdio::piped())
                    .output()
                    .unwrap()
                    .stdout
            }
            None => ["", "-wal"]
                .map(|end| fs::read(format!("{}{end}", self.database)).unwrap_or_default())
                .concat(),
        };
        String::from_utf8_lossy(&bytes).into()
    }
}

impl Server {
    pub fn client(&self, token: &str) -> Client {
        self.stranger().with_header("authorization", &format!("Bearer {token}"))
    }

    pub fn stranger(&self) -> Client {
        Client::new(&self.url)
    }

    pub fn log(&self) -> String {
        fs::read_to_string(&self.log).unwrap()
    }

    #[cfg(target_os = "linux")]
    pub fn peak_memory(&self) -> usize {
        let status = fs::read_to_string(format!("/proc/{}/status", self.process.id())).unwrap();
        let mut words = status.split_whitespace().skip_while(|word| *word != "VmHWM:");
        words.nth(1).unwrap().parse::<usize>().unwrap() << 10
    }

    pub fn signal(&self, signal: Signal) {
        kill_process(Pid::from_child(&self.process), signal).unwrap();
    }

    pub fn wait(&mut self) -> ExitStatus {
        self.process.wait().unwrap()
    }
}

impl Drop for Server {
    #[expect(clippy::print_stderr, reason = "the log explains a failed test")]
    fn drop(&mut self) {
        let _ = self.process.kill().and_then(|()| self.process.wait());
        if std::thread::panicking() {
            self.log()
                .lines()
                .filter(|line| !line.contains("INFO"))
                .take(10)
                .for_each(|line| eprintln!("{line}"));
        }
    }
}
