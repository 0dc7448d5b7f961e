//! A model hub on loopback. As the real one does, it redirects to where a file is kept.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

use interlinked_semantic::Model;

pub struct Hub {
    pub address: String,
    state: Arc<Mutex<State>>,
}

#[derive(Debug, Clone, Copy)]
pub enum Manner {
    Plain,
    IgnoresRanges,
    /// After so many bytes of each answer.
    HangsUp(usize),
    /// After so many bytes of a file, until the client leaves.
    Stalls(usize),
}

struct State {
    /// By the path that is asked for.
    files: Vec<(String, Vec<u8>)>,
    manner: Manner,
    /// Where each request for the weights asked to start.
    starts: Vec<usize>,
}

impl Hub {
    pub fn start(model: &Model, contents: [Vec<u8>; 2], manner: Manner) -> Self {
        let Model { repository, revision, .. } = model;
        let paths =
            model.artifacts().map(|it| format!("/{repository}/resolve/{revision}/{}", it.name));
        let files = paths.into_iter().zip(contents).collect();
        let state = Arc::new(Mutex::new(State { files, manner, starts: Vec::new() }));
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let hub = Self { address: format!("http://{}", listener.local_addr().unwrap()), state };
        let state = hub.state.clone();
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                // A client may leave at any time.
                let _ = state.lock().unwrap().answer(stream);
            }
        });
        hub
    }

    pub fn behave(&self, manner: Manner) {
        self.state.lock().unwrap().manner = manner;
    }

    pub fn starts(&self) -> Vec<usize> {
        self.state.lock().unwrap().starts.clone()
    }
}

impl State {
    fn answer(&mut self, mut stream: TcpStream) -> io::Result<()> {
        let lines = BufReader::new(&stream).lines().map_while(Result::ok);
        let request: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
        let path = request.first().and_then(|line| line.split(' ').nth(1)).unwrap_or_default();
        let range =
            request.iter().find_map(|it| it.strip_prefix("range: bytes=")?.strip_suffix('-'));
        let mut head = |status: &str, length: usize| {
            write!(
                stream,
                "HTTP/1.1 {status}\r\nconnection: close\r\ncontent-length: {length}\r\n\r\n"
            )
        };
        let Some(kept) = path.strip_prefix("/kept") else {
            return head(&format!("302 Found\r\nlocation: /kept{path}"), 0);
        };
        let Some((_, bytes)) = self.files.iter().find(|(path, _)| path == kept) else {
            return head("404 Not Found", 0);
        };
        let asked = range.map_or(0, |start| start.parse().unwrap());
        self.starts.extend(kept.ends_with(".safetensors").then_some(asked));
        let (start, end) = match self.manner {
            Manner::Plain => (asked, bytes.len()),
            Manner::IgnoresRanges => (0, bytes.len()),
            Manner::HangsUp(after) => (asked, bytes.len().min(asked + after)),
            Manner::Stalls(at) => (asked, bytes.len().min(at)),
        };
        if start >= bytes.len() {
            return head("416 Range Not Satisfiable", 0);
        }
        head(if start > 0 { "206 Partial Content" } else { "200 OK" }, bytes.len() - start)?;
        stream.write_all(&bytes[start..end])?;
        if matches!(self.manner, Manner::Stalls(_)) && end < bytes.len() {
            stream.read_to_end(&mut Vec::new())?;
        }
        Ok(())
    }
}
