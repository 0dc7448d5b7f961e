use std::collections::HashMap;

use serde_json::{Value, json};
use url::Url;

use super::{Client, PASSWORD, Reply, Site};

on_both! {
    a_login_rotates_its_tokens_and_ends_on_reuse
    a_code_is_good_once_and_only_for_whoever_asked
    the_page_sends_nobody_to_an_unregistered_place
    guessing_a_password_is_cut_short
}

/// The example of RFC 7636.
const VERIFIER: &str = "dBjftJeZ4CVP-mB92K27uhbUJU1p1r_wW1gFWFOEjXk";
const CHALLENGE: &str = "E9Melhoa2OwvFrEMTJguCHaoeK1t8URWbuGJSstw-cM";
const CALLBACK: &str = "http://localhost:50123/callback";

/// A registered client, which sends what the TypeScript client sends.
struct Program {
    http: Client,
    id: String,
}

impl Program {
    fn register(http: Client) -> Self {
        let registration = json!({
            "client_name": "<b>CLI</b>", "redirect_uris": [CALLBACK], "response_types": ["code"],
            "grant_types": ["authorization_code", "refresh_token"], "token_endpoint_auth_method": "none",
        });
        Self { id: text(&http.post("/register", registration).ok()["client_id"]), http }
    }

    fn page(&self, changes: &[(&str, &str)]) -> String {
        let mut query = HashMap::from([
            ("response_type", "code"),
            ("client_id", &self.id),
            ("redirect_uri", CALLBACK),
            ("state", "a&b"),
            ("code_challenge", CHALLENGE),
            ("code_challenge_method", "S256"),
            ("resource", &self.http.url),
        ]);
        query.extend(changes.iter().copied());
        format!("/authorize?{}", Url::parse_with_params(CALLBACK, query).unwrap().query().unwrap())
    }

    fn code(&self) -> String {
        let answer =
            sent_back(&self.http.form(&self.page(&[]), &[("user", "ada"), ("password", PASSWORD)]));
        assert_eq!([&answer["state"], &answer["iss"]], ["a&b", &self.http.url]);
        answer["code"].clone()
    }

    fn trade(&self, code: &str, changes: &[(&str, &str)]) -> Reply {
        let mut form = HashMap::from([
            ("grant_type", "authorization_code"),
            ("client_id", &self.id),
            ("code", code),
            ("code_verifier", VERIFIER),
            ("redirect_uri", CALLBACK),
        ]);
        form.extend(changes.iter().copied());
        self.http.form("/token", &Vec::from_iter(form))
    }

    fn refresh(&self, token: &Value) -> Reply {
        let form = [
            ("grant_type", "refresh_token"),
            ("client_id", &self.id),
            ("refresh_token", &text(token)),
        ];
        self.http.form("/token", &form)
    }

    fn is_let_in(&self, token: &Value) -> bool {
        let client = self.http.with_header("authorization", &format!("Bearer {}", text(token)));
        client.get("/api/workspaces").json()["user"] == "ada"
    }
}

fn text(value: &Value) -> String {
    value.as_str().unwrap().into()
}

fn sent_back(reply: &Reply) -> HashMap<String, String> {
    Url::parse(reply.header("location")).unwrap().query_pairs().into_owned().collect()
}

fn a_login_rotates_its_tokens_and_ends_on_reuse(site: Site) {
    let (server, ada, _) = site.team();
    let program = Program::register(server.stranger());
    let log_in = || program.trade(&program.code(), &[]).ok();
    let (first, other) = (log_in(), log_in());
    assert!(
        program.is_let_in(&first["access_token"]) && !program.is_let_in(&first["refresh_token"])
    );
    assert_eq!(program.refresh(&first["access_token"]).failure(), "400 invalid_grant");
    assert_eq!(
        Program::register(server.stranger()).refresh(&first["refresh_token"]).failure(),
        "400 invalid_grant"
    );
    let second = program.refresh(&first["refresh_token"]).ok();
    assert!(program.is_let_in(&second["access_token"]));

    let stored = site.dump() + &server.log();
    let secrets = [text(&second["access_token"]), text(&second["refresh_token"]), PASSWORD.into()];
    assert!(stored.contains("$argon2id$") && !secrets.iter().any(|secret| stored.contains(secret)));

    assert_eq!(program.refresh(&first["refresh_token"]).failure(), "400 invalid_grant");
    assert_eq!(program.refresh(&second["refresh_token"]).failure(), "400 invalid_grant");
    assert!(
        !program.is_let_in(&second["access_token"]) && program.is_let_in(&other["access_token"])
    );

    assert_eq!(
        program.http.form("/revoke", &[("token", &text(&other["refresh_token"]))]).status,
        200
    );
    assert!(!program.is_let_in(&other["access_token"]));
    let last = log_in();
    site.admin("user password ada");
    assert_eq!(
        (program.is_let_in(&last["access_token"]), ada.get("/api/workspaces").status),
        (false, 200)
    );
}

fn a_code_is_good_once_and_only_for_whoever_asked(site: Site) {
    let (server, ..) = site.team();
    let (program, other) =
        (Program::register(server.stranger()), Program::register(server.stranger()));
    let code = program.code();
    for (change, error) in [
        (("code_verifier", CHALLENGE), "invalid_grant"),
        (("client_id", &other.id), "invalid_grant"),
        (("redirect_uri", "http://localhost:1/callback"), "invalid_grant"),
        (("client_id", "\0"), "invalid_client"),
        (("resource", "https://example.com"), "invalid_target"),
        (("grant_type", "password"), "unsupported_grant_type"),
    ] {
        assert_eq!(program.trade(&code, &[change]).failure(), format!("400 {error}"), "{change:?}");
    }
    let tokens = program.trade(&code, &[]).ok();
    assert_eq!(program.trade(&code, &[]).failure(), "400 invalid_grant");
    assert!(!program.is_let_in(&tokens["access_token"]));

    let late = program.code();
    site.sql("UPDATE tokens SET expires_at = expires_at - 300000");
    assert_eq!(program.trade(&late, &[]).failure(), "400 invalid_grant");
}

fn the_page_sends_nobody_to_an_unregistered_place(site: Site) {
    let (server, ..) = site.team();
    let program = Program::register(server.stranger());
    for uri in [
        "http://example.com/",
        "http://localhost.example.com/",
        "javascript:1",
        "https://example.com/#a",
        "https://example.com/\nhttp://example.com/",
    ] {
        let refused = program.http.post("/register", json!({ "redirect_uris": [uri] }));
        assert_eq!(refused.failure(), "400 invalid_redirect_uri");
    }
    let answer = |change| {
        program.http.form(&program.page(&[change]), &[("user", "ada"), ("password", PASSWORD)])
    };
    for change in [
        ("redirect_uri", "https://example.com/callback"),
        ("redirect_uri", "http://localhost:50123/elsewhere"),
        ("client_id", "unknown"),
        ("code_challenge_method", "plain"),
        ("code_challenge", ""),
        ("response_type", "token"),
        ("resource", "https://example.com"),
    ] {
        assert_eq!(answer(change).status, 400, "{change:?}");
    }
    assert_eq!(answer(("redirect_uri", "http://localhost:7/callback")).status, 303);
    assert_eq!(
        sent_back(&program.http.form(&program.page(&[]), &[("cancel", "yes")]))["error"],
        "access_denied"
    );
}

fn guessing_a_password_is_cut_short(site: Site) {
    let (server, ..) = site.team();
    site.admin("user add ci --no-password");
    let attempt = |user, password| {
        server.stranger().form("/login", &[("user", user), ("password", password)])
    };
    assert_eq!([attempt("ci", "").status, attempt("\0", "x").status], [403, 403]);
    assert_eq!(
        (0..100).map(|_| attempt("ada", "wrong").status).find(|status| *status != 403),
        Some(429)
    );
    assert_eq!(attempt("bo", PASSWORD).status, 303);

    let from = |address: &str, password| {
        let elsewhere = server.stranger().with_header("x-forwarded-for", address);
        elsewhere.form("/login", &[("user", "ada"), ("password", password)]).status
    };
    assert_eq!(from("192.0.2.1", PASSWORD), 303);
    assert!((0..40).any(|host| from(&format!("2001:db8::{host}"), "wrong") == 429));
    assert!((0..1000).any(|network| from(&format!("2001:db8:{network}:1::"), "wrong") == 429));
}

#[test]
fn one_address_cannot_fill_the_database_with_clients() {
    let site = Site::sqlite();
    let server = site.serve("--auth");
    let register = |_| server.stranger().post("/register", json!({ "redirect_uris": [CALLBACK] }));
    let refused = (0..70).map(register).find(|reply| reply.status != 201).unwrap();
    assert_eq!(refused.json()["error"]["message"], "too many registrations");
}
