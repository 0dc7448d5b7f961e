//! The network between one member and the server, which a test can listen to and break.

use std::collections::VecDeque;
use std::io::{Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::{Arc, Mutex, MutexGuard};
use std::thread;

pub struct Relay {
    pub url: String,
    wire: Arc<Mutex<Wire>>,
}

#[derive(Default)]
pub struct Wire {
    /// Each connection breaks before a request gets through.
    pub is_down: bool,
    /// What becomes of the next answers. Those after them arrive.
    pub fates: VecDeque<Fate>,
    /// All that was sent to the server.
    pub heard: String,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Fate {
    Arrives,
    /// The connection breaks after the server has acted.
    IsLost,
    /// The client is left waiting after the server has acted.
    IsHeld,
}

impl Relay {
    pub fn to(server: &str) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let (relay, server) = (Self { url, wire: Arc::default() }, server.replace("http://", ""));
        let wire = relay.wire.clone();
        thread::spawn(move || {
            for client in listener.incoming().flatten() {
                let (server, wire) = (server.clone(), wire.clone());
                thread::spawn(move || {
                    TcpStream::connect(server).map(|it| join(&client, &it, &wire))
                });
            }
        });
        relay
    }

    pub fn wire(&self) -> MutexGuard<'_, Wire> {
        self.wire.lock().unwrap()
    }
}

fn join(client: &TcpStream, server: &TcpStream, wire: &Mutex<Wire>) {
    thread::scope(|scope| {
        scope.spawn(|| {
            carry(client, server, |bytes| {
                let mut wire = wire.lock().unwrap();
                if wire.is_down {
                    return Fate::IsLost;
                }
                wire.heard += &String::from_utf8_lossy(bytes);
                Fate::Arrives
            });
        });
        carry(server, client, |bytes| {
            let next = || wire.lock().unwrap().fates.pop_front();
            bytes.starts_with(b"HTTP/").then(next).flatten().unwrap_or(Fate::Arrives)
        });
    });
}

fn carry(mut from: &TcpStream, mut to: &TcpStream, fate_of: impl Fn(&[u8]) -> Fate) {
    let mut buffer = [0; 16 << 10];
    while let Ok(length @ 1..) = from.read(&mut buffer) {
        match fate_of(&buffer[..length]) {
            Fate::Arrives if to.write_all(&buffer[..length]).is_ok() => {}
            Fate::IsHeld => return,
            _ => break,
        }
    }
    let _ = to.shutdown(Shutdown::Both);
}
