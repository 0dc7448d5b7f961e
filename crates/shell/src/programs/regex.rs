//! The regular expressions that people give `find` and `fd`, as shell patterns.

/// Patterns that between them match what `regex` does. `None` for anything beyond literal text,
/// `.`, `.*`, anchors and one group of alternatives. Unless it `is_whole`, a part may match.
pub fn globs(regex: &str, is_whole: bool) -> Option<Vec<String>> {
    const MAX_LENGTH: usize = 256;
    let regex = Some(regex).filter(|regex| regex.len() <= MAX_LENGTH)?;
    let regex = regex.replace(r"\(", "(").replace(r"\)", ")").replace(r"\|", "|");
    let (before, choices, after) = match regex.split_once('(') {
        Some((before, rest)) => {
            rest.split_once(')').map(|(inside, after)| (before, inside, after))?
        }
        None => ("", regex.as_str(), ""),
    };
    choices.split('|').map(|choice| glob(&[before, choice, after].concat(), is_whole)).collect()
}

fn glob(regex: &str, is_whole: bool) -> Option<String> {
    let open_end = |is_anchored: bool| if is_whole || is_anchored { "" } else { "*" };
    let mut glob = open_end(regex.starts_with('^')).to_owned();
    let mut chars = regex.trim_start_matches('^').trim_end_matches('$').chars().peekable();
    while let Some(c) = chars.next() {
        match c {
            '.' if chars.next_if(|next| matches!(next, '*' | '+')).is_some() => glob.push('*'),
            '.' => glob.push('?'),
            '\\' => glob.push(chars.next_if(|next| matches!(next, '.' | '-' | '/'))?),
            _ if c.is_alphanumeric() || "_-/~ ".contains(c) => glob.push(c),
            _ => return None,
        }
    }
    Some(glob + open_end(regex.ends_with('$')))
}
