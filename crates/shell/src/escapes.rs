/// Decodes the backslash escapes of `$'…'`, `printf` and `echo -e`. Unknown ones stay as written.
pub fn decode(text: &str) -> String {
    let mut decoded = String::with_capacity(text.len());
    let mut rest = text;
    while let Some((before, after)) = rest.split_once('\\') {
        decoded += before;
        let number = |skip: usize, radix: u32, max_digits: usize| {
            let digits = after[skip..].chars().take(max_digits).take_while(|c| c.is_digit(radix));
            let end = skip + digits.count();
            Some((char::from_u32(u32::from_str_radix(&after[skip..end], radix).ok()?)?, end))
        };
        let escape = match after.bytes().next() {
            Some(b'n') => Some(('\n', 1)),
            Some(b't') => Some(('\t', 1)),
            Some(b'r') => Some(('\r', 1)),
            Some(byte @ (b'\\' | b'\'' | b'"')) => Some((byte.into(), 1)),
            Some(b'x') => number(1, 16, 2),
            Some(b'u') => number(1, 16, 4),
            Some(b'0'..=b'7') => number(0, 8, 3),
            _ => None,
        };
        let (c, len) = escape.unwrap_or(('\\', 0));
        decoded.push(c);
        rest = &after[len..];
    }
    decoded + rest
}
