//! Programs that compress, encode or encrypt what they read.

use interlinked_model::Extent;
use interlinked_model::text::is_listed;

use super::Call;
use crate::holes::{self, Origin};
use crate::machine::Shell;
use crate::options::Syntax;

pub fn compress(shell: &mut Shell, call: &Call) -> String {
    let options = call.options(Syntax::Gnu(""));
    if !options.operands.is_empty() && !options.has("-c --stdout") {
        return call.unknown_output(shell);
    }
    let input = call.input(shell, &options.operands);
    shell.derived(&input)
}

/// Only the commands that print their input or the private key in it.
pub fn openssl(shell: &mut Shell, call: &Call) -> String {
    let options = call.options(Syntax::Words("-in= -out= -keyout="));
    options.values("-out -keyout").iter().for_each(|file| shell.write(file, Extent::Whole, ""));
    let is_private =
        !options.has("-pubout -pubin") && (!options.has("-noout") || options.has("-text"));
    let prints = options
        .operands
        .first()
        .is_some_and(|command| is_listed("enc base64 rsa pkey ec", command));
    if !prints || !is_private || options.has("-out") {
        return call.output(shell, Origin::Unknown);
    }
    let input = call.input(shell, &options.values("-in"));
    shell.derived(&input)
}

pub fn decode_base64(text: &str) -> Option<String> {
    const DIGITS: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    let (mut bytes, mut bits, mut count) = (Vec::new(), 0usize, 0);
    for digit in text.chars().filter(|c| !c.is_whitespace() && *c != '=') {
        (bits, count) = ((bits << 6 | DIGITS.find(digit)?) & 0xffff, count + 6);
        if count >= 8 {
            count -= 8;
            bytes.push((bits >> count).to_le_bytes()[0]);
        }
    }
    Some(holes::sanitize(str::from_utf8(&bytes).ok()?).into())
}
