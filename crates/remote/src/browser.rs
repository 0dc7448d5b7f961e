//! The port on loopback to which the browser comes back (RFC 8252).

use std::collections::HashMap;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use url::form_urlencoded;

use crate::{Error, Result};

const PATIENCE: Duration = Duration::from_mins(5);
const MAX_REQUEST_BYTES: u64 = 64 << 10;

type Query = HashMap<String, String>;

pub struct Callback {
    pub uri: String,
    queries: Receiver<Query>,
}

impl Callback {
    /// A request without `state` is turned away, so no other page can end the wait.
    pub fn listen(state: &str) -> Result<Self> {
        let cannot = |cause| Error::NoLogin(format!("cannot listen for the browser: {cause}"));
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).map_err(cannot)?;
        let uri = format!("http://{}/callback", listener.local_addr().map_err(cannot)?);
        let (state, (sender, queries)) = (state.to_owned(), mpsc::channel());
        thread::spawn(move || {
            // A thread each, since browsers open connections on which they never speak.
            for stream in listener.incoming().flatten() {
                let (state, sender) = (state.clone(), sender.clone());
                thread::spawn(move || answer(&stream, &state).map(|query| sender.send(query)));
            }
        });
        Ok(Self { uri, queries })
    }

    pub fn wait(self) -> Result<Query> {
        let late = |_| Error::NoLogin("the browser did not come back within five minutes".into());
        self.queries.recv_timeout(PATIENCE).map_err(late)
    }
}

fn answer(mut stream: &TcpStream, state: &str) -> Option<Query> {
    stream.set_read_timeout(Some(PATIENCE)).ok()?;
    // Closing a connection with headers unread would reset it.
    let lines = BufReader::new(stream.take(MAX_REQUEST_BYTES)).lines().map_while(io::Result::ok);
    let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
    let query = head.first()?.split(' ').nth(1)?.strip_prefix("/callback?").unwrap_or_default();
    let query: Query = form_urlencoded::parse(query.as_bytes()).into_owned().collect();
    let is_ours = query.get("state").is_some_and(|it| it == state);
    let (status, text) = match is_ours {
        true => ("200 OK", "You can close this page, and go back to the terminal."),
        false => ("404 Not Found", "This is not the login that the terminal waits for."),
    };
    let response = format!(
        "HTTP/1.1 {status}\r\ncontent-type: text/plain\r\ncontent-length: {}\r\n\
         connection: close\r\n\r\n{text}",
        text.len()
    );
    let _ = stream.write_all(response.as_bytes());
    is_ours.then_some(query)
}
