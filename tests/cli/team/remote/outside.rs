//! A real browser, and real TLS.

use std::net::{TcpListener, TcpStream};
use std::process::{Child, Stdio};

use interlinked_testkit::Run;

use super::{Office, json, refusal};
use crate::server::{PASSWORD, Site, node};
use crate::support::{eventually, world};

#[test]
#[ignore = "needs Chromium, Node and `npm ci`; run `.ci/run clients remote`"]
fn login_goes_through_chromium() {
    let (office, world) = (Office::new(), world());
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/browser/chromium.js");
    let (node, log) = (node(), world.root.join("browser.log"));
    let browser = format!("exec '{}' '{script}' \"$1\" > '{}' 2>&1", node.display(), log.display());
    world.write("~/browser", browser);
    let mut login = world.command("interlinked");
    login.args(["login", "--server", &office.server.url]).env("PASSWORD", PASSWORD);
    login.env("BROWSER", format!("no-such-browser:sh {}", world.path("~/browser").display()));
    let run = Run::of(&mut login, b"");
    let shown = || std::fs::read_to_string(&log).unwrap();
    assert!(run.stdout.contains("as ada, in the workspace shop"), "{run}{}", shown());
    eventually("the browser shows the last page", || shown().contains("go back to the terminal"));
    assert_eq!(json(&world, "tasks create Work")["task"]["creator_name"], "ada");
}

struct Proxy(Child);

impl Drop for Proxy {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

#[test]
#[ignore = "needs openssl and socat; run `.ci/run clients remote`"]
fn behind_tls_only_a_trusted_certificate_gets_the_token() {
    let (site, world) = (Site::sqlite(), world());
    let address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let (token, server) =
        (site.add("ada", "shop"), site.serve(&format!("--url https://{address}")));
    world.sh(
        "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=team \
        -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE \
        -keyout tls.key -out tls.pem",
    );
    let (port, behind) = (address.port(), server.url.replace("http://", ""));
    let mut socat = world.command("socat");
    socat.arg(format!(
        "OPENSSL-LISTEN:{port},bind=127.0.0.1,fork,verify=0,cert=tls.pem,key=tls.key"
    ));
    let _proxy = Proxy(socat.arg(format!("TCP:{behind}")).stderr(Stdio::null()).spawn().unwrap());
    eventually("the proxy listens", || TcpStream::connect(address).is_ok());

    let login = format!("interlinked login --server https://{address} --token {token}");
    let said = refusal(&world, &login);
    assert!(said.contains("certificate") && said.contains("SSL_CERT_FILE"), "{said}");
    assert!(!server.log().contains("route"));
    let created = world
        .sh(&format!("export SSL_CERT_FILE=tls.pem; {login} && interlinked tasks create Work"));
    assert!(created.contains("as ada") && created.contains("Created task 1"), "{created}");
}
