//! One file over HTTP, going on from whatever part of it is already here.

use std::fs::File;
use std::io::{Read, Write};
use std::path::Path;
use std::time::Duration;

use interlinked_secrets::redact;
use ureq::Agent;
use ureq::http::StatusCode;

use crate::{Error, Result};

const ANSWERING: Duration = Duration::from_secs(30);
/// ureq has no limit on a pause, only on the whole body. So a slow download takes several requests.
const ONE_REQUEST: Duration = Duration::from_secs(120);

pub(crate) struct Download<'a> {
    pub url: String,
    /// No more than this is read, whatever the server sends.
    pub bytes: u64,
    /// Open for appending.
    pub file: &'a File,
    pub path: &'a Path,
    pub progress: &'a dyn Fn(u64),
}

impl Download<'_> {
    /// Asks again for as long as each request brings more.
    pub fn finish(&self) -> Result<()> {
        if !["https://", "http://"].iter().any(|scheme| self.url.starts_with(scheme)) {
            return Err(self.failed("HF_ENDPOINT must start with https:// or http://"));
        }
        let agent = agent();
        while self.have()? < self.bytes {
            let before = self.have()?;
            let outcome = self.request(&agent, before);
            if self.have()? <= before {
                outcome?;
                return Err(self.failed("the server's file is shorter than the pinned one"));
            }
        }
        Ok(())
    }

    pub fn have(&self) -> Result<u64> {
        Ok(self.file.metadata().map_err(Error::at(self.path))?.len())
    }

    /// A mirror's address may hold a password.
    pub fn shown_url(&self) -> String {
        redact(&self.url).into()
    }

    fn request(&self, agent: &Agent, mut have: u64) -> Result<()> {
        let request = agent.get(&self.url);
        let request =
            if have > 0 { request.header("range", format!("bytes={have}-")) } else { request };
        let response = request.call().map_err(|cause| self.failed(cause))?;
        match response.status() {
            StatusCode::PARTIAL_CONTENT => {}
            StatusCode::RANGE_NOT_SATISFIABLE => return Ok(()),
            // This server does not do ranges.
            StatusCode::OK => {
                self.file.set_len(0).map_err(Error::at(self.path))?;
                have = 0;
            }
            status => return Err(self.failed(format_args!("the server answered {status}"))),
        }
        let mut body = response.into_body().into_reader().take(self.bytes - have);
        let (mut buffer, mut file) = (vec![0; 64 << 10], self.file);
        loop {
            (self.progress)(have);
            let read = body.read(&mut buffer).map_err(|cause| self.failed(cause))?;
            if read == 0 {
                return Ok(());
            }
            file.write_all(&buffer[..read]).map_err(Error::at(self.path))?;
            have += read as u64;
        }
    }

    fn failed(&self, cause: impl ToString) -> Error {
        Error::Download { url: self.shown_url(), cause: redact(&cause.to_string()).into() }
    }
}

/// It follows redirects, as the hub sends large files from elsewhere.
fn agent() -> Agent {
    Agent::config_builder()
        .http_status_as_error(false)
        .timeout_connect(Some(ANSWERING))
        .timeout_recv_response(Some(ANSWERING))
        .timeout_recv_body(Some(ONE_REQUEST))
        .tls_config(interlinked_tls::config())
        .user_agent(concat!("interlinked/", env!("CARGO_PKG_VERSION")))
        .build()
        .into()
}
