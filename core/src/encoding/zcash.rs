//! The ZCASH encoding: big-endian x, then y unless compressed, with three flags in the top bits.

use zeroize::Zeroizing;

use super::{Fault, Parsed};
use pairingd_curves::curve::field::Field;
use pairingd_curves::curve::{Affine, Coordinates, Group, Ordinate, Sign};

pub const COMPRESSED: u8 = 0x80;
const INFINITY: u8 = 0x40;
const LARGER_Y: u8 = 0x20;
pub const FLAGS: u8 = COMPRESSED | INFINITY | LARGER_Y;

pub fn parse<G: Group>(bytes: &[u8]) -> Result<Parsed<G>, Fault> {
    let size = G::Field::BYTES;
    if bytes.len() != size && bytes.len() != 2 * size {
        return Err(Fault::Length { found: bytes.len(), compressed: size });
    }
    let (flags, compressed) = (bytes[0] & FLAGS, bytes.len() == size);
    if (flags & COMPRESSED != 0) != compressed {
        return Err(Fault::CompressionFlag { set: !compressed, length: bytes.len() });
    }
    // The point may be a private key, and its sign is then as secret as the rest.
    let mut unflagged = Zeroizing::new(bytes.to_vec());
    unflagged[0] &= !FLAGS;
    if flags & INFINITY != 0 {
        let bare = flags & LARGER_Y == 0 && unflagged.iter().all(|&byte| byte == 0);
        return if bare { Ok(Parsed::Identity) } else { Err(Fault::InfinityWithOtherBits) };
    }
    if !compressed && flags & LARGER_Y != 0 {
        return Err(Fault::SignOfUncompressed);
    }
    coordinates(&unflagged, flags & LARGER_Y != 0).map(Parsed::Point)
}

/// Reads x, or x and y, from bytes of a legal length that hold no flags.
pub fn coordinates<G: Group>(unflagged: &[u8], larger: bool) -> Result<Coordinates<G>, Fault> {
    let read = |bytes| G::Field::from_be_bytes(bytes).ok_or(Fault::CoordinateTooLarge);
    let (x, y) = unflagged.split_at(G::Field::BYTES);
    Ok(Coordinates {
        x: read(x)?,
        y: if y.is_empty() { Ordinate::Root(Sign::Larger(larger)) } else { Ordinate::Given(read(y)?) },
    })
}

pub fn compress<G: Group>(point: &Affine<G>) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(G::Field::BYTES);
    point.x.write_be_bytes(&mut bytes);
    let (infinity, larger) = (point.is_identity().unwrap_u8(), point.y.is_larger_than_negative().unwrap_u8());
    bytes[0] |= COMPRESSED | (INFINITY & infinity.wrapping_neg()) | (LARGER_Y & larger.wrapping_neg());
    bytes
}
