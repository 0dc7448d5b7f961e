//! Files in the tree that are rendered from the code, and must not fall behind it.

use std::fs;
use std::path::Path;

use interlinked_config::{FILES, KEYS};

const REFRESH: &str = "REFRESH_GENERATED=1 cargo test --test cli generated";

/// Each file's path, and what it should hold.
fn generated() -> Vec<(String, String)> {
    let mut files = vec![("docs/config-keys.md".into(), keys())];
    files.extend(FILES.iter().filter(|file| !file.is_personal).map(|file| {
        (format!("docs/schema/{}", file.name()), format!("{:#}\n", file.family.schema()))
    }));
    files
}

#[test]
fn generated_files_are_fresh() {
    let mut stale = Vec::new();
    for (name, text) in generated() {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(&name);
        if std::env::var_os("REFRESH_GENERATED").is_some() {
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(&path, text).unwrap();
        } else if fs::read_to_string(&path).ok() != Some(text) {
            stale.push(name);
        }
    }
    assert!(stale.is_empty(), "stale: {}\nto refresh, run: {REFRESH}", stale.join(", "));
}

fn heading(title: &str) -> String {
    format!("# {title}\n\n<!-- Generated. To refresh: {REFRESH} -->\n\n")
}

fn keys() -> String {
    let mut page = heading("Configuration keys");
    page += "[Configuration](configuration.md) explains the files, their order and trust.\n";
    for file in FILES.iter().filter(|file| !file.is_personal) {
        page += &format!("\n## {}\n\n", file.name());
        page +=
            "| Key | Takes | Default | Meaning | Needs trust when it |\n|---|---|---|---|---|\n";
        for key in KEYS.iter().filter(|key| key.family == file.family) {
            let default = key.default().map(|value| format!("`{value}`")).unwrap_or_default();
            let variables = key.variables.iter().map(|name| format!("`{name}`"));
            let about = match variables.collect::<Vec<_>>().join(" or ").as_str() {
                "" => key.about.into(),
                variables => format!("{} Overridden by {variables}.", key.about),
            };
            let (name, takes, power) = (key.name(), key.takes(), key.power().unwrap_or_default());
            page += &format!("| `{name}` | {takes} | {default} | {about} | {power} |\n");
        }
        let unsupported: Vec<_> = file.family.unsupported().map(|key| format!("`{key}`")).collect();
        if !unsupported.is_empty() {
            page +=
                &format!("\nNot supported, and reported if present: {}.\n", unsupported.join(", "));
        }
    }
    page
}
