//! Anything that looks like a credential is put together here at run time, from seeded noise.

use fastrand::Rng;
use interlinked_secrets::{credentials, redact};

/// Fills each `<a20>` with 20 letters and digits, `<A20>` with capitals and `<h20>` with hex.
fn fill(template: &str, rng: &mut Rng) -> String {
    let mut parts = template.split('<');
    let mut text = parts.next().unwrap().to_owned();
    for part in parts {
        let (slot, rest) = part.split_once('>').unwrap();
        text.extend((0..slot[1..].parse().unwrap()).map(|_| match &slot[..1] {
            "a" => rng.alphanumeric(),
            "A" => rng.digit(36).to_ascii_uppercase(),
            _ => rng.digit(16),
        }));
        text.push_str(rest);
    }
    text
}

fn armored(body: &str) -> String {
    let armor = |edge| format!("-----{edge} RSA PRIVATE KEY-----");
    format!("{}{body}{}", armor("BEGIN"), armor("END"))
}

#[test]
fn generated_credentials_are_found_and_redacted() {
    let cases = [
        ("id = 'AKIA<A16>'", "an AWS access key", "id = '[REDACTED]'"),
        (
            "aws_secret_access_key = <a40>",
            "an AWS secret key",
            "aws_secret_access_key = [REDACTED]",
        ),
        (
            "secretAccessKey: \"<a20>/<a19>\",",
            "an AWS secret key",
            "secretAccessKey: \"[REDACTED]\",",
        ),
        ("GH_TOKEN=ghp_<a36> gh", "a GitHub token", "GH_TOKEN=[REDACTED] gh"),
        (r"one\ngithub_pat_<a22>_<a59>", "a GitHub token", r"one\n[REDACTED]"),
        (
            "https://x:ghs_<a36>@host.dev/r",
            "a password in a URL",
            "https://x:[REDACTED]@host.dev/r",
        ),
        ("use glpat-<a20>.", "a GitLab token", "use [REDACTED]."),
        ("xoxb-123456789012-1234567890123-<a24>", "a Slack token", "[REDACTED]"),
        ("é sk_live_<a24> é", "a live Stripe key", "é [REDACTED] é"),
        ("sk-ant-api03-<a93>AA", "an Anthropic key", "[REDACTED]"),
        ("sk-proj-<a40>_<a40>", "an OpenAI key", "[REDACTED]"),
        ("sk-<a48>", "an OpenAI key", "[REDACTED]"),
        ("?q=1&k%3DAIza<a35>", "a Google API key", "?q=1&k%3D[REDACTED]"),
        ("npm_<a36>", "an npm token", "[REDACTED]"),
        ("ilk_<a64>", "an interlinked token", "[REDACTED]"),
        ("pypi-AgE<a70>", "a PyPI token", "[REDACTED]"),
        ("hf_<a34>", "a Hugging Face token", "[REDACTED]"),
        ("SG.<a22>.<a43>", "a SendGrid key", "[REDACTED]"),
        ("dop_v1_<h64>", "a DigitalOcean token", "[REDACTED]"),
        ("pg://a:<a24>@db.shop.io/x", "a password in a URL", "pg://a:[REDACTED]@db.shop.io/x"),
        (&armored("\n<a64>\n<a64>\n<a7>=\n"), "a private key", "[REDACTED]"),
        (&armored(r"\n<a64>\n<a64>\n"), "a private key", "[REDACTED]"),
        (&armored("\n  2\t<a64>\n  3\t<a20>\n  4\t"), "a private key", "[REDACTED]"),
    ];
    let mut rng = Rng::with_seed(1);
    for (template, kind, redacted) in cases {
        for _ in 0..20 {
            let text = fill(template, &mut rng);
            let kinds: Vec<_> = credentials(&text).iter().map(|found| found.kind).collect();
            assert_eq!(kinds, [kind], "{text}");
            assert_eq!(redact(&text), redacted, "{text}");
        }
    }
    assert_eq!(redact(&fill("AKIA<A16>,<a40>\n", &mut rng)), "[REDACTED],[REDACTED]\n");
}

#[test]
fn placeholders_are_redacted_but_not_real() {
    let cases = [
        "AKIA<A9>EXAMPLE".into(),
        format!("ghp_{}", "x".repeat(36)),
        format!("ghp_{}", "q7Z".repeat(12)),
        format!("ghp_{}", ('a'..='z').chain('0'..='9').collect::<String>()),
        format!("sk_live_{}", "a1b2c3d4e5f6g7h8i9j0k1l2"),
        "sk-ant-api03-your-key-here-<a30>".into(),
        "sk-ant-api03-put-a-key-of-my-own-in-this-very-spot".into(),
        "sk_test_<a24>".into(),
        "eyJ<a20>.eyJ<a40>.<a43>".into(),
        "postgres://app:<a24>@localhost:5432/x".into(),
        "postgres://app:<a24>@db/x".into(),
        "postgres://app:password@db.shop.io/x".into(),
        "postgres://app:Summertime2024@db.shop.io/x".into(),
        armored("\n...\n"),
        armored(&"X".repeat(200)),
    ];
    for template in cases {
        let text = fill(&template, &mut Rng::with_seed(2));
        assert_eq!(credentials(&text), [], "{text}");
        assert!(redact(&text).contains("[REDACTED]"), "{text}");
    }
}

#[test]
fn labelled_values_are_redacted() {
    let cases = [
        "export DB_PASSWORD=«hunter2»; make",
        "API_KEY='«two words»' run",
        r#"{"password": "«a\"b»", "user": "ann"}"#,
        r#"-d "{\"apiKey\":\"«abc»\",\"n\":1}""#,
        "db:\n  password: «correct horse»\n  port: 1",
        "$c['secret'] => '«abc»',",
        "//host/:_authToken=«abc»\n_auth=«abc»",
        "const API_KEY: &'static str = \"«abc»\"; password: str = '«abc»'",
        "ENV API_KEY «abc»",
        "login --password «abc» --token=«déf» -v",
        "aws configure set aws_secret_access_key «abc»",
        "curl -H 'Authorization: «Basic abc=»' -H \"Cookie: «a=1; b=2»\" https://h",
        "sent Bearer «abc123.def» to it",
        "curl -su x -u ann:«abc» --user 'ann:«a b»' https://h/?access_token=«abc»&page=2",
        "mysql -u root \\\n -p«abc» shop\nmkdir -pv x",
        "sshpass -p «abc» ssh -p 22 h; redis-cli -a «abc» ping",
        "redis://:«p@ss»@h:1/0 amqp://u:«a/b»@h",
        "<user>ann</user><password>«a b»</password> run <token> now</b>",
        "ALTER USER a WITH PASSWORD '«abc»'; create user b identified by '«abc»' order by 'x'",
        "openssl enc -pass pass:«abc» -d; npm config set //h/:_authToken «abc»",
        "git status && cargo test -p key -- --sort-key name",
        "TOKEN=$GH_TOKEN KEY=${KEY} curl -H \"Authorization: Bearer $TOKEN\" pg://u:${PW}@h",
        "token: ${{ secrets.TOKEN }}",
        "fn f(token: &str, password: String) { let secret = read(path); token == other }",
        "grep 'password=' a; read -p \"Enter password: \" x; gh auth login --with-token < f",
        "max_tokens: 5, a bearer token, mysql -p shop, TOKEN= run",
        "http://localhost:3000/@vite/client ssh://git@host:22/r npm_config_registry_of_mine",
        "if line == \"-----BEGIN PRIVATE KEY-----\" { parse(line) }",
    ];
    cases.into_iter().for_each(check_marked);
}

#[test]
fn source_code_loses_only_its_literals() {
    let cases = [
        "let token = match purpose {",
        "let is_secret = |path: &Path| secrecy(path) != Plain;",
        "let mut token = if is_given { given()? } else { None };",
        "pub static COPY_SECRET: Rule = Rule {",
        "fn f(token: &Value, secret: &'static str, is: fn(|token: &&Token|))",
        "Hazard::ShowSecret => &SHOW_VARIABLE,",
        "cookie = format!(\"{a}\")",
        "json!({ \"token\": token, \"data-key\": page.name })",
        "struct Login {\n    password: Source,\n}",
        "self.password = password",
        "format!(\"login --token {token} pg://u:{secret}@h\")",
        "echo \"${API_KEY:+set}\" ${TOKEN:?missing} ${DB_PASSWORD:-«abc»}/x",
        "let token = \"«abc»\"; const PIN_SECRET = «1234»; self.password = '«abc»'",
        "the env var DB_PASSWORD = «abc» and a static password: «abc», I think",
        "[password] => «abc»\npassword: «&anchor abc»\n\"token\": «abc»\nsecret = «abc;»",
        "{\"password\": «hunter2», \"token\": \"«{a1B}»\"}",
    ];
    cases.into_iter().for_each(check_marked);
}

/// The part between `«` and `»` must go, and the rest must stay.
fn check_marked(case: &str) {
    let kept: Vec<_> = case.split(['«', '»']).step_by(2).collect();
    let text = case.replace(['«', '»'], "");
    assert_eq!(redact(&text), kept.join("[REDACTED]"));
    assert_eq!(credentials(&text), []);
}

#[test]
fn colours_hide_no_secret() {
    let token = fill("\x1b[1mghp_<a9>\x1b[m\x1b[K<a27>\x1b[0m", &mut Rng::with_seed(4));
    assert_eq!(redact(&token), "[REDACTED]");
    assert_eq!(redact("\x1b[1;34m\"token\"\x1b[0m: \x1b[32m\"abc\""), r#""token": "[REDACTED]""#);
    assert_eq!(redact("\x1b[32mok\x1b[0m"), "\x1b[32mok\x1b[0m");
}

const PIECES: &str = "sk-|eyJ|AKIA|SG.|-----BEGIN PRIVATE KEY-----|-----END |://|:|@|=|token|\\|\"|'| |\n|\
    é|mysql|curl|-p|-u|--password|Bearer|Cookie|$|{|${|let |%2|a1B2c3D4e5F6g7H8|.|,|/|&|<|>|</|\x1b[|m";

#[test]
fn no_mix_of_fragments_splits_a_character() {
    let pieces: Vec<_> = PIECES.split('|').collect();
    let mut rng = Rng::with_seed(3);
    for _ in 0..50_000 {
        let text: String =
            (0..rng.usize(..12)).map(|_| pieces[rng.usize(..pieces.len())]).collect();
        let redacted = redact(&text);
        assert!(redacted == text || redacted.contains("[REDACTED]"), "{text}");
        assert!(credentials(&text).into_iter().all(|found| text.get(found.span).is_some()));
    }
}
