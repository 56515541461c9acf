//! The ten groups as data, with just enough arithmetic to try a point against a curve's equation.

use std::sync::LazyLock;

use crypto_bigint::{NonZero, U768};

use super::wording::Encodings;
use crate::encoding::Encoding;
use crate::encoding::layout::{Layout, Size};
use crate::encoding::point::{self, Digits};
use pairingd_curves::curve::field::{Field, Prime};
use pairingd_curves::curve::{Curve, Group, PairingCurve, bls12_377, bls12_381, bn254, bw6_761, fp254bnb};

/// c₀ + c₁u. In Fp, c₁ is zero.
type Element = [U768; 2];

/// A group that a point may belong to.
pub struct Candidate {
    pub curve: Curve,
    pub number: u8,
    pub size: Size,
    pub modulus: NonZero<U768>,
    /// −u².
    minus_beta: U768,
    b: Element,
}

impl Candidate {
    pub fn all() -> &'static [Self] {
        fn both<C: PairingCurve>() -> [Candidate; 2] {
            [Candidate::new::<C::G1>(), Candidate::new::<C::G2>()]
        }
        static ALL: LazyLock<[[Candidate; 2]; 5]> = LazyLock::new(|| {
            [
                both::<bls12_381::Bls12_381>(),
                both::<bn254::Bn254>(),
                both::<bls12_377::Bls12_377>(),
                both::<bw6_761::Bw6_761>(),
                both::<fp254bnb::Fp254Bnb>(),
            ]
        });
        ALL.as_flattened()
    }

    pub fn of(curve: Curve, number: u8) -> &'static Self {
        Self::all().iter().find(|group| (group.curve, group.number) == (curve, number)).expect("every group is listed")
    }

    fn new<G: Group>() -> Self {
        let (size, mut b, mut modulus) = (Size::of::<G::Field>(), Vec::new(), [0; U768::LIMBS]);
        G::B.value().write_be_bytes(&mut b);
        modulus[..size.coefficient / 8].copy_from_slice(<G::Field as Field>::Prime::MODULUS);
        Self {
            curve: G::CURVE,
            number: G::NUMBER,
            size,
            modulus: NonZero::<U768>::new_unwrap(U768::from_words(modulus)),
            minus_beta: U768::from_u64(<G::Field as Field>::Prime::NON_RESIDUE.unsigned_abs()),
            b: element(&b, size),
        }
    }

    pub fn has_cofactor(&self) -> bool {
        !(matches!(self.curve, Curve::Bn254 | Curve::Fp254Bnb) && self.number == 1)
    }

    /// The coordinates, if the bytes are well formed and not the identity's.
    pub fn read(&self, encoding: Encoding, bytes: &[u8]) -> Option<Digits> {
        let unpacked = point::unpack(Layout::of(encoding, self.curve), self.size, bytes).ok()??;
        self.is_reduced(&unpacked.digits).then_some(unpacked.digits)
    }

    /// What the curve's encodings read, each reading with all the encodings that agree on it.
    pub fn readings(&self, bytes: &[u8]) -> Vec<(Encodings, Digits)> {
        let mut readings: Vec<(Encodings, Digits)> = Vec::new();
        for encoding in Encoding::all_on(self.curve) {
            let Some(digits) = self.read(encoding, bytes) else { continue };
            match readings.iter_mut().find(|(_, seen)| *seen == digits) {
                Some((encodings, _)) => *encodings = encodings.with(encoding),
                None => readings.push((Encodings::default().with(encoding), digits)),
            }
        }
        readings
    }

    pub fn is_x_alone(&self, digits: &[u8]) -> bool {
        digits.len() == self.size.bytes()
    }

    pub fn is_reduced(&self, digits: &[u8]) -> bool {
        let modulus = self.modulus.to_be_bytes();
        digits.chunks(self.size.coefficient).all(|digits| digits < &modulus[U768::BYTES - digits.len()..])
    }

    /// Clears, in each coefficient, the bits that some library could use as flags.
    pub fn clear_spare_bits(&self, digits: &mut [u8]) {
        let spare = (8 * self.size.coefficient - self.modulus.bit_width_vartime() as usize).min(3);
        digits.iter_mut().step_by(self.size.coefficient).for_each(|top| *top &= u8::MAX >> spare);
    }

    /// Whether the reduced digits are an x and a y with y² = x³ + b.
    pub fn has_on_curve(&self, digits: &[u8]) -> bool {
        if self.is_x_alone(digits) {
            return false;
        }
        let (x, y) = digits.split_at(self.size.bytes());
        let (x, y) = (element(x, self.size), element(y, self.size));
        let (square, cube) = (self.product(y, y), self.product(self.product(x, x), x));
        (0..2).all(|i| square[i] == cube[i].add_mod(&self.b[i], &self.modulus))
    }

    fn product(&self, [a0, a1]: Element, [b0, b1]: Element) -> Element {
        let p = &self.modulus;
        let times = |a: U768, b: U768| a.mul_mod_vartime(&b, p);
        if self.size.degree == 1 {
            return [times(a0, b0), U768::ZERO];
        }
        [times(a0, b0).sub_mod(&times(times(a1, b1), self.minus_beta), p), times(a0, b1).add_mod(&times(a1, b0), p)]
    }
}

fn element(digits: &[u8], size: Size) -> Element {
    let mut element = [U768::ZERO; 2];
    for (coefficient, digits) in element.iter_mut().zip(digits.rchunks(size.coefficient)) {
        let mut padded = [0; U768::BYTES];
        padded[U768::BYTES - digits.len()..].copy_from_slice(digits);
        *coefficient = U768::from_be_slice(&padded);
    }
    element
}
