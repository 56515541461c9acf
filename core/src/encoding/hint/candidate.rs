//! The ten groups as data, with just enough arithmetic to try a point against a curve's equation.

use std::sync::LazyLock;

use crypto_bigint::modular::{FixedMontyForm, FixedMontyParams};
use crypto_bigint::{Odd, U256, U384, U768, Uint};

use super::wording::Encodings;
use crate::encoding::Encoding;
use crate::encoding::layout::{Layout, Size};
use crate::encoding::point::{self, Digits};
use pairingd_curves::curve::field::{Field, Prime};
use pairingd_curves::curve::{Curve, Group, PairingCurve, bls12_377, bls12_381, bn254, bw6_761, fp254bnb};

/// Whether a reduced x and y have y² = x³ + b.
type Equation = Box<dyn Fn(&[u8], &[u8]) -> bool + Send + Sync>;

/// A group that a point may belong to.
pub struct Candidate {
    pub curve: Curve,
    pub number: u8,
    pub size: Size,
    pub modulus: U768,
    /// The modulus, as a coefficient is written.
    bound: Vec<u8>,
    equation: Equation,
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
        let modulus = U768::from_words(modulus);
        let bound = modulus.to_be_bytes()[U768::BYTES - size.coefficient..].to_vec();
        let minus_beta = <G::Field as Field>::Prime::NON_RESIDUE.unsigned_abs();
        let equation = match size.coefficient {
            32 => equation::<{ U256::LIMBS }>(&bound, minus_beta, &b),
            48 => equation::<{ U384::LIMBS }>(&bound, minus_beta, &b),
            _ => equation::<{ U768::LIMBS }>(&bound, minus_beta, &b),
        };
        Self { curve: G::CURVE, number: G::NUMBER, size, modulus, bound, equation }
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
        digits.chunks(self.size.coefficient).all(|digits| digits < &self.bound[..])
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
        (self.equation)(x, y)
    }
}

/// No item's estimate includes its hint, so this takes few products, at the field's own size, and no
/// division. `minus_beta` is −u².
fn equation<const LIMBS: usize>(modulus: &[u8], minus_beta: u64, b: &[u8]) -> Equation {
    let modulus = Odd::new(Uint::<LIMBS>::from_be_slice(modulus)).into_option().expect("the primes are odd");
    let (field, length) = (FixedMontyParams::<LIMBS>::new_vartime(modulus), Uint::<LIMBS>::BYTES);
    let minus_beta = FixedMontyForm::new(&Uint::from_u64(minus_beta), &field);
    let read = move |digits: &[u8]| FixedMontyForm::new(&Uint::from_be_slice(digits), &field);
    if b.len() == length {
        let b = read(b);
        return Box::new(move |x, y| {
            let x = read(x);
            read(y).square() == x.square() * x + b
        });
    }
    let read = move |digits: &[u8]| [read(&digits[length..]), read(&digits[..length])];
    let [b0, b1] = read(b);
    Box::new(move |x, y| {
        let ([x0, x1], [y0, y1]) = (read(x), read(y));
        // With s = x₀² and t = u²x₁², x³ = x₀(s + 3t) + x₁(3s + t)u.
        let (s, t) = (x0.square(), -(minus_beta * x1.square()));
        (y0 + y0) * y1 == x1 * (s + s + s + t) + b1
            && y0.square() - minus_beta * y1.square() == x0 * (s + t + t + t) + b0
    })
}
