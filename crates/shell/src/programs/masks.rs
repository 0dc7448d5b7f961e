//! Filters that print the names in a `.env` without their values.

use std::path::Path;

use interlinked_model::text::is_listed;
use interlinked_secrets::has_bare_secrets;

use super::Call;
use super::filters::SEARCHERS;
use crate::machine::Shell;
use crate::options::Options;

/// Whether all that it prints of `files` and of its input is names.
pub fn prints_names(
    shell: &mut Shell,
    call: &Call,
    options: &Options,
    program: &[&str],
    files: &[&str],
) -> bool {
    if is_listed("jq yq", call.name) {
        let joined = program.concat().replace(' ', "");
        return is_listed("keys keys[] .|keys keys_unsorted length empty type", &joined);
    }
    if !cuts_at_sign(call.name, options, program) {
        return false;
    }
    let mut paths: Vec<_> = files.iter().map(|file| shell.absolute(file)).collect();
    paths.extend(shell.files_in(call.stdin).iter().map(ToString::to_string));
    !paths.iter().any(|path| has_bare_secrets(Path::new(path)))
}

/// Such a filter leaves a line without a `=` whole.
fn cuts_at_sign(name: &str, options: &Options, program: &[&str]) -> bool {
    let joined = program.concat().replace(' ', "");
    match name {
        "cut" => {
            options.value("-d --delimiter") == Some("=")
                && options.value("-f --fields") == Some("1")
        }
        "sed" | "gsed" => {
            let mut commands = program.iter().flat_map(|script| script.split([';', '\n']));
            commands.any(|command| replaces_values(command.trim(), options.has("-n --quiet")))
        }
        _ if name.ends_with("awk") => {
            let splits_at_sign = options.value("-F") == Some("=") || joined.contains(r#"FS="=""#);
            splits_at_sign && prints_first_field(&joined)
        }
        _ => {
            let stops_at_sign = joined.starts_with('^')
                && !joined.trim_end_matches('=').replace("[^=]", "").contains(['.', '=']);
            is_listed(SEARCHERS, name) && options.has("-o --only-matching") && stops_at_sign
        }
    }
}

/// Whether a sed command replaces all that follows the `=`, on every line that gets printed.
fn replaces_values(command: &str, prints_only_matches: bool) -> bool {
    let mut chars = command.chars();
    let (Some('s'), Some(delimiter)) = (chars.next(), chars.next()) else { return false };
    let mut parts = chars.as_str().split(delimiter);
    let (Some(pattern), Some(replacement)) = (parts.next(), parts.next()) else { return false };
    let pattern = pattern.trim_end_matches('$').replace('\\', "").replace("[^=]", ".");
    let Some((name, value)) = pattern.split_once('=') else { return false };

    let is_captured = value.ends_with(')');
    let takes_the_rest = [".*", ".+"].iter().any(|end| value.trim_end_matches(')').ends_with(end));
    let value_group = format!("\\{}", pattern.matches('(').count());
    let puts_it_back = replacement.contains('&')
        || replacement.contains("\\0")
        || is_captured && replacement.contains(&value_group);
    // A name that is spelled out leaves the other lines as they are.
    let mut outside_classes = name.split(['[', ']']).step_by(2);
    let picks_lines = outside_classes.any(|text| text.contains(char::is_uppercase));
    takes_the_rest && !puts_it_back && (prints_only_matches || !picks_lines)
}

/// Whether an awk program has an action, and uses the value only to measure or compare it.
fn prints_first_field(program: &str) -> bool {
    let harmless = ["length($2)", "$2==", "$2!=", "$2?", "if($2)", "$1"];
    let rest = harmless.iter().fold(program.to_owned(), |rest, text| rest.replace(text, "x"));
    let prints_line =
        ["print}", "print;"].iter().any(|end| rest.contains(end)) || !rest.ends_with('}');
    rest.contains("print") && !prints_line && !rest.replace("$/", "").contains('$')
}
