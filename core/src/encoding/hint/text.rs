//! Text, or nothing at all, in place of a point's bytes.

use super::Hint;

/// Shorter than any point's text, and too long for binary data to pass by chance.
const SHORTEST_TEXT: usize = 40;

pub fn recognize(bytes: &[u8]) -> Option<Hint> {
    let text = bytes.trim_ascii();
    let digits = text.strip_prefix(b"0x").or(text.strip_prefix(b"0X")).unwrap_or(text);
    if bytes.is_empty() {
        Some(Hint::Missing)
    } else if text.len() < SHORTEST_TEXT {
        None
    } else if digits.iter().all(u8::is_ascii_hexdigit) {
        Some(Hint::Hex)
    } else if text.iter().all(|byte| byte.is_ascii_alphanumeric() || b"+/-_=\r\n".contains(byte)) {
        Some(Hint::Base64)
    } else {
        is_hex_in_base64(bytes).then_some(Hint::HexAsBase64)
    }
}

/// In base64, A to F stand for 0 to 5, a to f for 26 to 31, and the decimal digits for 52 to 61.
fn is_hex_in_base64(bytes: &[u8]) -> bool {
    let sextets = |&[a, b, c]: &[u8; 3]| [a >> 2, (a & 3) << 4 | b >> 4, (b & 15) << 2 | c >> 6, c & 63];
    // The first two may be "0x".
    let sextets: Vec<u8> = bytes.as_chunks().0.iter().flat_map(sextets).skip(2).collect();
    // Small numbers are mostly zeros, which are the letter A.
    let decimal = sextets.iter().filter(|sextet| matches!(sextet, 52..=61)).count();
    4 * decimal > sextets.len() && sextets.iter().all(|sextet| matches!(sextet, 0..=5 | 26..=31 | 52..=61))
}
