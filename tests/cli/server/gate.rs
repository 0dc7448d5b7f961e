//! What is refused before any workspace is reached.

use serde_json::json;

use super::Site;

#[test]
fn without_a_login_only_this_machines_own_requests_are_answered() {
    let site = Site::sqlite();
    let server = site.serve("");
    for (name, value, status) in [
        ("host", "localhost:9000", 200),
        ("origin", &server.url, 200),
        ("host", "localhost.example.com", 403),
        ("origin", "https://example.com", 403),
        ("origin", "http://127.0.0.1:1", 403),
        ("origin", "null", 403),
        ("sec-fetch-site", "cross-site", 403),
        ("x-forwarded-for", "192.0.2.1", 403),
    ] {
        let client = server.stranger().with_header(name, value);
        for path in ["/health", "/api/workspaces", "/metrics", "/w/main/"] {
            assert_eq!(client.get(path).status, status, "{name}: {value} at {path}");
        }
        assert_eq!(client.post("/mcp", json!({})).status == 403, status == 403);
    }
    assert_eq!(server.stranger().post("/register", json!({})).failure(), "404 not_found");
}

#[test]
#[ignore = "listens on every address, so only where loopback is the one network; run `.ci/run clients`"]
fn any_other_address_needs_a_login() {
    let site = Site::sqlite();
    let server = site.serve("--listen 0.0.0.0:0");
    let client = server.stranger().at(&server.url.replace("0.0.0.0", "127.0.0.1"));
    assert_eq!(client.get("/api/workspaces").failure(), "401 no_login");
}

#[test]
fn behind_a_proxy_it_goes_by_its_public_address() {
    const PUBLIC: &str = "https://team.example.com";
    let site = Site::sqlite();
    site.add("ada", "shop");
    let server = site.serve(&format!("--url {PUBLIC}"));
    let client = server.stranger().with_header("origin", PUBLIC);
    let metadata = "/.well-known/oauth-protected-resource/mcp";
    let challenge = format!(r#"Bearer resource_metadata="{PUBLIC}{metadata}""#);
    assert_eq!(client.post("/mcp", json!({})).header("www-authenticate"), challenge);
    assert_eq!(client.get(metadata).ok()["resource"], format!("{PUBLIC}/mcp"));
    assert_eq!(client.get("/.well-known/oauth-authorization-server").ok()["issuer"], PUBLIC);
    let logged_in = client.form("/login", &[("user", "ada"), ("password", super::PASSWORD)]);
    assert!(logged_in.header("set-cookie").ends_with("HttpOnly; SameSite=Strict; Secure"));
    assert_eq!(
        server.stranger().with_header("origin", &server.url).get("/login").failure(),
        "403 foreign"
    );

    let from = |address| client.with_header("x-forwarded-for", address).get("/login").status;
    assert!((0..10_000).any(|_| from("192.0.2.1") == 429));
    assert_eq!(from("192.0.2.1, 192.0.2.2"), 200);
}

#[test]
fn what_is_too_large_or_too_frequent_is_told_so() {
    let site = Site::sqlite();
    let (ada, bo) = (site.add("ada", "shop"), site.add("bo", "shop"));
    let server = site.serve("--auth --rate 2");
    let (ada, bo) = (server.client(&ada), server.client(&bo));
    let padded = |bytes: usize| {
        let body = r#"{"tool":"list_tasks","events":[]}"#;
        format!("{body}{}", " ".repeat(bytes - body.len()))
    };
    for (path, limit) in [("/api/ui/call", 1 << 20), ("/api/hooks/activity/batch", 8 << 20)] {
        assert_eq!(ada.send("POST", path, &padded(limit)).unwrap().status, 200);
        assert_eq!(ada.send("POST", path, &padded(limit + 1)).unwrap().failure(), "413 too_large");
        assert_eq!(server.stranger().send("POST", path, &padded(limit)).unwrap().status, 401);
    }
    assert_eq!(ada.send("POST", "/mcp", &padded(9 << 20)).unwrap().status, 413);
    assert_eq!(
        ada.post("/api/hooks/activity/batch", json!({ "events": vec![json!({}); 1001] })).status,
        413
    );
    assert_eq!(
        ada.post("/api/poll", json!({ "agents": vec![json!({ "name": "a" }); 257] })).status,
        413
    );
    assert_eq!(
        ada.send("POST", "/api/ui/call", &"[".repeat(9999)).unwrap().failure(),
        "400 invalid"
    );

    let refused =
        (0..10_000).map(|_| ada.get("/api/workspaces")).find(|reply| reply.status != 200).unwrap();
    assert_eq!((&*refused.failure(), refused.header("retry-after")), ("429 too_many", "1"));
    assert_eq!(bo.get("/api/workspaces").status, 200);
}

#[test]
#[cfg(target_os = "linux")]
fn what_is_sent_without_a_login_takes_no_memory() {
    use std::io::{Read, Write};

    let site = Site::sqlite();
    let server = site.serve("--auth");
    let (before, body) = (server.peak_memory(), vec![b' '; 8 << 20]);
    let begin = |_| {
        let mut stream = std::net::TcpStream::connect(&server.url["http://".len()..]).unwrap();
        let head = "POST /api/hooks/activity/batch HTTP/1.1\r\nhost: localhost\r\ncontent-length";
        write!(stream, "{head}: {}\r\n\r\n", body.len()).unwrap();
        stream.write_all(&body[1..]).map(|()| stream).unwrap()
    };
    for mut stream in Vec::from_iter((0..24).map(begin)) {
        let mut status = [0; 12];
        stream.write_all(b" ").and_then(|()| stream.read_exact(&mut status)).unwrap();
        assert_eq!(&status, b"HTTP/1.1 401");
    }
    let grown = server.peak_memory() - before;
    assert!(grown < 64 << 20, "{grown} bytes");
}
