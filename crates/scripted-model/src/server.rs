//! Just enough HTTP for a model's clients: one request to a connection, with a stated length.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use serde_json::{Value, json};

use crate::Wire;
use crate::wire::Reply;

const LONGEST_REQUEST: u64 = 64 << 20;
const PATIENCE: Duration = Duration::from_secs(30);

/// A tool call, in one client's own terms.
#[derive(Debug, Clone, PartialEq)]
pub struct Call {
    pub tool: String,
    pub arguments: Value,
}

/// What a client sent to the model.
#[derive(Debug, Clone, Default)]
pub struct Transcript {
    /// The body of each request for a reply.
    pub requests: Vec<Value>,
    /// What the model was told about each call, in order.
    pub results: Vec<String>,
}

impl Transcript {
    /// Whether the model was sent `word`, in any part of any request.
    pub fn mentions(&self, word: &str) -> bool {
        self.requests.iter().any(|request| request.to_string().contains(word))
    }
}

/// A server on loopback that makes its calls one by one, and then says "done". It stops
/// when dropped.
pub struct Model {
    address: SocketAddr,
    shared: Arc<Shared>,
}

struct Shared {
    wire: Wire,
    calls: Vec<Call>,
    transcript: Mutex<Transcript>,
    stopped: AtomicBool,
}

impl Model {
    pub fn start(wire: Wire, calls: Vec<Call>) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        let shared = Shared { wire, calls, transcript: Mutex::default(), stopped: false.into() };
        let model = Self { address: listener.local_addr()?, shared: Arc::new(shared) };
        let shared = Arc::clone(&model.shared);
        thread::Builder::new().spawn(move || {
            let running = |_: &_| !shared.stopped.load(Ordering::Acquire);
            for stream in listener.incoming().take_while(running).flatten() {
                // Clients open connections ahead of need, so each waits on a thread of its own.
                let shared = Arc::clone(&shared);
                thread::spawn(move || shared.serve(&stream));
            }
        })?;
        Ok(model)
    }

    pub fn url(&self) -> String {
        format!("http://{}", self.address)
    }

    pub fn transcript(&self) -> Transcript {
        self.shared.transcript().clone()
    }
}

impl Drop for Model {
    fn drop(&mut self) {
        self.shared.stopped.store(true, Ordering::Release);
        // Wakes the listener.
        let _ = TcpStream::connect(self.address);
    }
}

impl Shared {
    fn serve(&self, mut stream: &TcpStream) -> io::Result<()> {
        stream.set_read_timeout(Some(PATIENCE))?;
        let (path, body) = read_request(stream)?;
        let (status, reply) = match self.answer(&path, body).or_else(|| self.wire.aside(&path)) {
            Some(reply) => ("200 OK", reply),
            None => ("404 Not Found", Reply::Whole(json!({ "error": "not scripted" }))),
        };
        let (content_type, text) = reply.render();
        let length = text.len();
        let response = format!(
            "HTTP/1.1 {status}\r\ncontent-type: {content_type}\r\ncontent-length: {length}\r\n\
             connection: close\r\n\r\n{text}"
        );
        stream.write_all(response.as_bytes())
    }

    /// The place in the script is the number of results in the request, so that a retry gets
    /// the same call again.
    fn answer(&self, path: &str, body: Value) -> Option<Reply> {
        let request = self.wire.read(path, &body)?;
        let mut transcript = self.transcript();
        // Requests on the side, such as for a title, offer no tools.
        let call = self.calls.get(request.results.len()).filter(|_| request.offers_tools);
        let reply = self.wire.reply(path, &body, call, transcript.requests.len());
        if request.offers_tools && request.results.len() >= transcript.results.len() {
            transcript.results = request.results;
        }
        transcript.requests.push(body);
        Some(reply)
    }

    fn transcript(&self) -> MutexGuard<'_, Transcript> {
        self.transcript.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The path without its query, and the body, which is null unless it is JSON.
fn read_request(stream: &TcpStream) -> io::Result<(String, Value)> {
    let mut reader = BufReader::new(stream.take(LONGEST_REQUEST));
    let mut head = Vec::new();
    while !head.ends_with(b"\r\n\r\n") {
        if reader.read_until(b'\n', &mut head)? == 0 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
    }
    let mut headers = [httparse::EMPTY_HEADER; 128];
    let mut request = httparse::Request::new(&mut headers);
    request.parse(&head).map_err(io::Error::other)?;
    let length = request.headers.iter().find(|h| h.name.eq_ignore_ascii_case("content-length"));
    let length = length.and_then(|header| str::from_utf8(header.value).ok()?.parse().ok());
    let mut body = Vec::new();
    reader.take(length.unwrap_or(0)).read_to_end(&mut body)?;
    let path = request.path.and_then(|target| target.split('?').next()).unwrap_or_default();
    Ok((path.into(), serde_json::from_slice(&body).unwrap_or_default()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn post(model: &Model, path: &str, body: &Value) -> String {
        let mut stream = TcpStream::connect(model.address).unwrap();
        let length = body.to_string().len();
        write!(stream, "POST {path} HTTP/1.1\r\nContent-Length: {length}\r\n\r\n{body}").unwrap();
        io::read_to_string(stream).unwrap()
    }

    #[test]
    fn each_wire_makes_its_call_and_hears_the_result() {
        let tools = json!([{ "name": "run", "functionDeclarations": [{ "name": "run" }] }]);
        let told = json!({ "content": [{ "type": "tool_result", "content": "it ran" }] });
        let output = json!({ "type": "function_call_output", "output": "it ran" });
        let message = json!({ "role": "tool", "content": [{ "text": "it ran" }] });
        let parts =
            json!({ "parts": [{ "functionResponse": { "response": { "output": "it ran" } } }] });
        for (wire, path, second) in [
            (Wire::Chat, "/v1/chat/completions", json!({ "tools": tools, "messages": [message] })),
            (Wire::Gemini, "/m:generateContent", json!({ "tools": tools, "contents": [parts] })),
            (Wire::Anthropic, "/v1/messages?beta=1", json!({ "tools": tools, "messages": [told] })),
            (Wire::Responses, "/v1/responses", json!({ "tools": tools, "input": [output] })),
        ] {
            let call = Call { tool: "run".into(), arguments: json!({ "line": "touch marker" }) };
            let model = Model::start(wire, vec![call]).unwrap();
            assert!(post(&model, "/v1/files", &json!({})).starts_with("HTTP/1.1 404"));
            assert!(!post(&model, path, &json!({})).contains("touch marker"));
            assert!(post(&model, path, &json!({ "tools": tools })).contains("touch marker"));
            assert!(post(&model, path, &second).contains(r#":"done""#));
            assert_eq!(model.transcript().results, ["it ran"]);
        }
    }
}
