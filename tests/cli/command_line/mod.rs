//! What holds for every command, tested by walking the tree of them.

mod help;
mod manners;
mod spelling;

/// A line's words, up to any redirection.
fn words(line: &str) -> Vec<String> {
    let words = shlex::split(line).unwrap().into_iter();
    words.take_while(|word| word != "<" && word != ">").collect()
}
