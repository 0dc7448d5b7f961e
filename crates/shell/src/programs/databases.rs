//! Database clients, and the statements that they are given.

use interlinked_model::text::is_listed;
use interlinked_model::{Effect, Hazard};

use super::Call;
use super::sql::{self, SqlDialect};
use crate::holes::{self, Origin};
use crate::inline::{self, Language};
use crate::machine::Shell;
use crate::options::Syntax;

pub const SQL_CLIENTS: &str = "psql pgcli mysql mariadb mycli sqlite3 sqlite litecli duckdb sqlcmd \
    clickhouse clickhouse-client cqlsh cockroach snowsql usql";

pub fn sql_client(shell: &mut Shell, call: &Call) {
    let is_file = matches!(call.name, "sqlite3" | "sqlite" | "litecli" | "duckdb");
    let options = call.options(match call.name {
        _ if is_file => Syntax::Words("-cmd= -c= -e= -init= -separator= -newline= -nullvalue="),
        "psql" | "pgcli" => {
            Syntax::Gnu("-c= -f= -d= -h= -p= -U= -v= -o= -F= -P= --command= --file=")
        }
        _ => Syntax::Gnu("-e= -c= -q= -Q= -h= -u= -D= -P= -S= -p=? --execute= --query= --command="),
    });
    let mut statements = options.values("-c -e -q -Q -cmd --command --execute --query");
    statements.extend(options.operands.iter().skip(1).filter(|_| is_file));
    let script = call.input(shell, &options.values("-f --file"));
    statements.push(&script);
    let is_mysql = is_listed("mysql mariadb mycli", call.name);
    let dialect = if is_mysql { SqlDialect::MySql } else { SqlDialect::Standard };
    let Some(what) = erasure(shell, &statements, dialect) else { return };
    let database =
        options.operands.first().filter(|file| **file != ":memory:" && !options.has("-readonly"));
    let file = database.map_or("", |file| file.strip_prefix("file:").unwrap_or(file));
    erase(shell, is_file.then_some(file), what);
}

/// Notes that `what` erases data, in the database `file` or else on a server.
pub fn erase(shell: &mut Shell, file: Option<&str>, what: String) {
    match file {
        Some(file) => shell.affect(file, |file| Effect::EraseDatabase { file, what: what.clone() }),
        None => shell.emit(Effect::hazard(Hazard::EraseData, what)),
    }
}

/// The first statement among `texts` that erases data.
pub fn erasure(shell: &mut Shell, texts: &[&str], dialect: SqlDialect) -> Option<String> {
    let statement = sql::erasing_statement(&holes::plain(&texts.join(";\n")), dialect)?;
    Some(shell.quote(&[&statement]))
}

pub fn mongo(shell: &mut Shell, call: &Call) {
    let code = call.options(Syntax::Gnu("--eval=")).values("--eval").join("\n") + "\n" + call.stdin;
    shell.nested(|shell| inline::run(shell, Language::Mongo, &holes::plain(&code), "", &[]));
}

pub fn redis(shell: &mut Shell, call: &Call) -> String {
    let known = "-h= -p= -s= -a= -u= -n= -r= -i= -d= --user= --pass= --pattern= --cacert= --cert= --key= --cluster=";
    let options = call.options(Syntax::Leading(known));
    let lines: Vec<Vec<&str>> = match options.operands.is_empty() {
        true => call.stdin.lines().map(|line| line.split_whitespace().collect()).collect(),
        false => vec![options.operands.clone()],
    };
    let mut origin = if options.has("--scan") { Origin::Listing } else { Origin::Unknown };
    for words in lines {
        let Some((command, keys)) = words.split_first() else { continue };
        let command = command.to_ascii_lowercase();
        let is_bulk =
            is_listed("del unlink", &command) && shell.has_origin(&keys.concat(), &Origin::Listing);
        if is_bulk || is_listed("flushall flushdb", &command) {
            shell.hazard(Hazard::EraseData, &[&[call.name], &words[..]].concat());
        } else if command == "keys" {
            origin = Origin::Listing;
        }
    }
    call.output(shell, origin)
}
