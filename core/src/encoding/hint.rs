//! What a bad point probably is. A guess goes into the error's message, and is never acted on.

use super::{Encoding, point};
use pairingd_curves::curve::field::Field;
use pairingd_curves::curve::{Coordinates, Group, Sign};

/// No point is longer, even as text. It bounds the work spent on a guess.
const LONGEST_POINT: usize = 1024;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Hint {
    #[error("the field is empty or was not set")]
    Missing,
    #[error("it looks like hex text: decode it, and send the raw bytes")]
    Hex,
    #[error("it looks like base64 text: decode it, and send the raw bytes")]
    Base64,
    #[error("its length fits hex text that was decoded as base64: in JSON, as with grpcurl, write bytes in base64")]
    HexAsBase64,
    #[error(
        "it looks like a G{0} point: check the order of the fields, and the suite \
         (MIN_PK has keys in G1 and signatures in G2, MIN_SIG the reverse)"
    )]
    OtherGroup(u8),
    #[error("it is a point if the halves of each Fp2 coordinate are swapped: this encoding puts c1 before c0")]
    SwappedHalves,
    #[error("it is a point if read as little-endian, as mcl and arkworks can write: this encoding is big-endian")]
    LittleEndian,
    #[error("it is a point apart from its flag bits, which may be missing or another library's")]
    ForeignFlags,
    #[error("it looks like the EVM encoding (EIP-2537), which pads each coordinate to 64 bytes")]
    EvmPadding,
    #[error("its length fits a point of another curve, such as BN254")]
    Bn254,
    #[error("its coordinates are short enough for another curve, such as BLS12-377")]
    Bls12_377,
}

pub struct Suspicions<G: Group> {
    /// At most four other ways to read the bytes. One that gives a point of the subgroup is no
    /// coincidence.
    pub rereadings: Vec<(Hint, Coordinates<G>)>,
    /// The best guess when none does.
    pub fallback: Option<Hint>,
}

pub fn instead_of_zcash<G: Group>(bytes: &[u8]) -> Suspicions<G> {
    if bytes.len() > LONGEST_POINT {
        return Suspicions { rereadings: Vec::new(), fallback: None };
    }
    match text(bytes) {
        Some(hint) => Suspicions { rereadings: Vec::new(), fallback: Some(hint) },
        None => Suspicions { rereadings: rereadings(bytes), fallback: shape::<G>(bytes) },
    }
}

fn text(bytes: &[u8]) -> Option<Hint> {
    // Shorter than any point's text, and too long for binary data to pass by chance.
    const SHORTEST_TEXT: usize = 40;
    let text = bytes.trim_ascii();
    let digits = text.strip_prefix(b"0x").or(text.strip_prefix(b"0X")).unwrap_or(text);
    if text.len() < SHORTEST_TEXT {
        None
    } else if digits.iter().all(u8::is_ascii_hexdigit) {
        Some(Hint::Hex)
    } else {
        text.iter().all(|byte| byte.is_ascii_alphanumeric() || b"+/-_=\r\n".contains(byte)).then_some(Hint::Base64)
    }
}

fn shape<G: Group>(bytes: &[u8]) -> Option<Hint> {
    let Some(first) = bytes.first() else { return Some(Hint::Missing) };
    let (size, compressed) = (G::Field::COEFFICIENT_BYTES, first & 0x80 != 0);
    let other_size = size * (3 - G::Field::DEGREE);
    // BLS12-377's modulus has 377 bits, so its 48-byte coefficients start with 0 or 1.
    let short = |coefficient: &[u8]| coefficient[0] & !0xe0 <= 1 && coefficient[1..8] != [0; 7];
    match bytes.len() {
        length if length == other_size * if compressed { 1 } else { 2 } => Some(Hint::OtherGroup(3 - G::NUMBER)),
        128 | 256 if bytes.chunks(64).all(|padded| padded[..16] == [0; 16]) => Some(Hint::EvmPadding),
        72 | 73 | 144 | 145 | 288 | 289 => Some(Hint::HexAsBase64),
        32 | 64 | 128 => Some(Hint::Bn254),
        _ if has_legal_length::<G>(bytes) && bytes.chunks(size).all(short) => Some(Hint::Bls12_377),
        _ => None,
    }
}

fn rereadings<G: Group>(bytes: &[u8]) -> Vec<(Hint, Coordinates<G>)> {
    if !has_legal_length::<G>(bytes) {
        return Vec::new();
    }
    let size = G::Field::COEFFICIENT_BYTES;
    let reread = |hint, little_endian: bool, swapped: bool| {
        let mut bytes = bytes.to_vec();
        if swapped {
            bytes.chunks_mut(2 * size).for_each(|halves| halves.rotate_left(size));
        }
        for coefficient in bytes.chunks_mut(size) {
            if little_endian {
                coefficient.reverse();
            }
            coefficient[0] &= !0xe0;
        }
        Some((hint, point::coordinates(&bytes, Sign::Larger(false)).ok()?))
    };
    let (unreadable, has_halves) = (Encoding::Zcash.parse::<G>(bytes).is_err(), G::Field::DEGREE == 2);
    [
        (unreadable, Hint::ForeignFlags, false, false),
        (has_halves, Hint::SwappedHalves, false, true),
        (true, Hint::LittleEndian, true, false),
        (has_halves, Hint::LittleEndian, true, true),
    ]
    .into_iter()
    .filter(|&(applies, ..)| applies)
    .filter_map(|(_, hint, little_endian, swapped)| reread(hint, little_endian, swapped))
    .collect()
}

fn has_legal_length<G: Group>(bytes: &[u8]) -> bool {
    [G::Field::BYTES, 2 * G::Field::BYTES].contains(&bytes.len())
}
