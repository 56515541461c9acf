//! Points and numbers as each prover writes them.

use ark_ec::AffineRepr;
use ark_ff::{AdditiveGroup, BigInteger, Field, PrimeField};
use ark_serialize::{CanonicalSerialize, Compress};
use pairingd_core::Groth16Format;
use serde_json::{Value, json};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    Snarkjs,
    Gnark,
    GnarkRaw,
    Arkworks,
    ArkworksUncompressed,
}

impl Form {
    pub const ALL: [Self; 5] = [Self::Snarkjs, Self::Gnark, Self::GnarkRaw, Self::Arkworks, Self::ArkworksUncompressed];
    pub const BINARY: [Self; 4] = [Self::Gnark, Self::GnarkRaw, Self::Arkworks, Self::ArkworksUncompressed];

    pub fn format(self) -> Groth16Format {
        match self {
            Self::Snarkjs => Groth16Format::Snarkjs,
            Self::Gnark | Self::GnarkRaw => Groth16Format::Gnark,
            Self::Arkworks | Self::ArkworksUncompressed => Groth16Format::Arkworks,
        }
    }

    pub fn point(self, point: &impl AffineRepr) -> Vec<u8> {
        match self {
            Self::Snarkjs => json_point(point).to_string().into(),
            Self::Gnark | Self::GnarkRaw => gnark(point, self == Self::Gnark),
            Self::Arkworks => arkworks(point, Compress::Yes),
            Self::ArkworksUncompressed => arkworks(point, Compress::No),
        }
    }
}

pub fn arkworks(value: &impl CanonicalSerialize, compress: Compress) -> Vec<u8> {
    let mut bytes = Vec::new();
    value.serialize_with_mode(&mut bytes, compress).unwrap();
    bytes
}

pub fn big_endian(element: impl PrimeField) -> Vec<u8> {
    element.into_bigint().to_bytes_be()
}

pub fn count(count: usize) -> Vec<u8> {
    (count as u32).to_be_bytes().into()
}

pub fn json_point<P: AffineRepr>(point: &P) -> Value {
    let (zero, one) = (P::BaseField::ZERO, P::BaseField::ONE);
    let coordinate = |element: P::BaseField| {
        let halves: Vec<_> =
            element.to_base_prime_field_elements().map(|half| half.into_bigint().to_string()).collect();
        if halves.len() == 1 { json!(halves[0]) } else { json!(halves) }
    };
    json!(point.xy().map_or([zero, one, zero], |(x, y)| [x, y, one]).map(coordinate))
}

/// By gnark-crypto's `Bytes` and `RawBytes`. BN254 has room for two flag bits, and the others for three.
fn gnark<P: AffineRepr>(point: &P, compressed: bool) -> Vec<u8> {
    let write = |element: P::BaseField| {
        Vec::from_iter(element.to_base_prime_field_elements()).into_iter().rev().flat_map(big_endian).collect()
    };
    let (x, y) = point.xy().unwrap_or_default();
    let mut bytes: Vec<u8> = write(x);
    bytes.extend(if compressed { Vec::new() } else { write(y) });
    let is_bn254 = <P::BaseField as Field>::BasePrimeField::MODULUS_BIT_SIZE == 254;
    let [infinity, raw_infinity, smaller, larger] =
        if is_bn254 { [0x40, 0, 0x80, 0xc0] } else { [0xc0, 0x40, 0x80, 0xa0] };
    bytes[0] |= match (compressed, point.is_zero()) {
        (true, true) => infinity,
        (false, true) => raw_infinity,
        (true, false) if y > -y => larger,
        (true, false) => smaller,
        (false, false) => 0,
    };
    bytes
}
