use interlinked_config::Operation::{self, Delete, Edit, Read};
use serde_json::json;

use crate::{load, world};

#[test]
fn globs_protect_what_people_mean_by_them() {
    let world = world(&[]);
    let cases: &[(&str, Operation, &[&str], &[&str])] = &[
        ("*.pem", Edit, &["a.pem", "certs/.b.pem", "/etc/c.pem"], &["a.pem.txt"]),
        ("**/*.{pem,key}|Makefile", Edit, &["a.key", "app/Makefile"], &["a.ts"]),
        ("src/*.ts", Edit, &["src/a.ts", "./lib/../src/a.ts"], &["app/src/a.ts", "src/x/a.ts"]),
        ("./Makefile", Edit, &["Makefile"], &["app/Makefile"]),
        ("vendor/", Edit, &["vendor/a/b", "app/vendor/a"], &["vendors/a"]),
        ("db/migrations/**", Edit, &["db/migrations/1.sql"], &["db", "db/seed.sql"]),
        ("db/migrations/*.sql", Delete, &["db", "db/migrations", "db/migrations/1.sql"], &["db/x"]),
        ("~/Documents/**", Edit, &["../../Documents/thesis.txt"], &["Documents/a"]),
        ("app/[id]/**", Edit, &["app/[id]/page.ts"], &["app/id/page.ts"]),
        ("!old/*", Edit, &["!old/a"], &["src/a.ts"]),
        ("code", Edit, &["code/a"], &["src/a.ts"]),
    ];
    for &(glob, operation, protected, free) in cases {
        let rules = json!({ "protected_files": [{ "glob": glob, "operations": [operation] }] });
        world.write(".interlinked/guard-rules.json", rules.to_string());
        let guard = load(&world).guard;
        for path in protected {
            assert!(guard.protects(path.as_ref(), operation).is_some(), "{glob} on {path}");
            assert!(guard.protects(&world.project.join(path), operation).is_some());
            assert!(guard.protects(path.as_ref(), Read).is_none());
        }
        for path in free {
            assert!(guard.protects(path.as_ref(), operation).is_none(), "{glob} on {path}");
        }
    }
}

#[test]
fn an_outright_ban_wins_over_one_on_secrets() {
    let rules = json!({ "protected_files": [
        { "glob": "*.env*", "operations": ["Edit"], "check": "secrets" },
        { "glob": "prod.env", "operations": ["Edit"], "reason": "ours" },
    ] });
    let guard = load(&world(&[("guard-rules.json", &rules.to_string())])).guard;
    assert!(guard.protects("dev.env".as_ref(), Edit).unwrap().only_secrets);
    assert_eq!(guard.protects("prod.env".as_ref(), Edit).unwrap().reason, "ours");
}
