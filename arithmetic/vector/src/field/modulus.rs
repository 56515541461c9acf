//! The constants of Montgomery arithmetic in radix 2⁵², derived from p at compile time.

use crate::lanes::{LIMB_BITS, LIMB_MAX};
use pairingd_curves::curve::field::{Array, Prime};

/// As many as `unroll!` unrolls.
const MOST_LIMBS: usize = 15;

/// The bias is 2¹² p: operands may be that large.
const BIAS_BITS: usize = 12;

/// A product of two biased operands is below 2²⁶ p². With this many bits between p and R, a sum of
/// dozens of them still reduces to less than 2p.
const ROOMY_SPARE_BITS: usize = 32;

/// An integer, least significant limb first, padded with zeros.
pub type Constant = [i64; MOST_LIMBS];

pub struct Modulus {
    pub p: Constant,
    /// The top limb of p.
    pub top: i64,
    /// −1/p mod 2⁵².
    pub minus_inverse: i64,
    /// 2^(−52 k) mod p, for each k below N.
    pub inverse_powers: [Constant; MOST_LIMBS],
    /// R mod p, which stands for one.
    pub r: Constant,
    /// R² mod p.
    pub r_squared: Constant,
    /// A multiple of p that makes any operand positive. A modulus with too few spare bits has
    /// none, and its operands are shrunk instead.
    pub bias: Option<Constant>,
}

/// A prime with R = 2^(52 N).
pub trait Montgomery: Prime {
    const N: usize = <Self::Limbs<u8>>::LEN;
    const M: &'static Modulus = &Modulus::new(Self::MODULUS, Self::N);
    const IS_ROOMY: bool = Self::M.bias.is_some();
}

impl<P: Prime> Montgomery for P {}

impl Modulus {
    const fn new(words: &[u64], limbs: usize) -> Self {
        let (mut p, mut i) = ([0; MOST_LIMBS], 0);
        while i < limbs {
            p[i] = limb(words, i);
            i += 1;
        }
        let (top, bits) = (p[limbs - 1], LIMB_BITS as usize * limbs);
        assert!(top >= 1 << 8, "`less_multiple_of_p` estimates quotients from the top limb");

        // Newton's iteration doubles the number of correct bits.
        let mut inverse = 1_i64;
        while inverse.wrapping_mul(p[0]) != 1 {
            inverse = inverse.wrapping_mul(2_i64.wrapping_sub(inverse.wrapping_mul(p[0])));
        }
        let mut one = [0; MOST_LIMBS];
        one[0] = 1;
        let r = shift_left(one, bits, &p);
        let spare_bits = (LIMB_BITS - 1 - top.ilog2()) as usize;
        let bias = if spare_bits >= ROOMY_SPARE_BITS { Some(shift_left(p, BIAS_BITS, &NO_MODULUS)) } else { None };
        let minus_inverse = inverse.wrapping_neg() & LIMB_MAX;
        let (mut inverse_powers, mut k) = ([one; MOST_LIMBS], 1);
        while k < limbs {
            inverse_powers[k] = drop_limb(inverse_powers[k - 1], &p, minus_inverse);
            k += 1;
        }
        Self { p, top, minus_inverse, inverse_powers, r, r_squared: shift_left(r, bits, &p), bias }
    }
}

/// Bits 52 i to 52 i + 51 of an integer in 64-bit words.
#[inline(always)]
pub const fn limb(words: &[u64], i: usize) -> i64 {
    let (word, shift) = (LIMB_BITS as usize * i / 64, LIMB_BITS as usize * i % 64);
    let next = if word + 1 < words.len() { words[word + 1] } else { 0 };
    (((next as u128) << 64 | words[word] as u128) >> shift) as i64 & LIMB_MAX
}

/// Sets those bits, which must be clear.
#[inline(always)]
pub fn insert_limb(words: &mut [u64], i: usize, limb: i64) {
    let (word, shift) = (LIMB_BITS as usize * i / 64, LIMB_BITS as usize * i % 64);
    let shifted = (limb as u128) << shift;
    words[word] |= shifted as u64;
    if word + 1 < words.len() {
        words[word + 1] |= (shifted >> 64) as u64;
    }
}

const NO_MODULUS: Constant = [LIMB_MAX; MOST_LIMBS];

/// 2^`bits` x mod p, for x < p.
const fn shift_left(mut x: Constant, mut bits: usize, p: &Constant) -> Constant {
    while bits > 0 {
        let (mut less_p, mut carry, mut borrow, mut i) = (x, 0, 0, 0);
        while i < MOST_LIMBS {
            let doubled = 2 * x[i] + carry;
            (x[i], carry) = (doubled & LIMB_MAX, doubled >> LIMB_BITS);
            let difference = x[i] - p[i] + borrow;
            (less_p[i], borrow) = (difference & LIMB_MAX, difference >> LIMB_BITS);
            i += 1;
        }
        (x, bits) = (if borrow == 0 { less_p } else { x }, bits - 1);
    }
    x
}

/// x/2⁵² mod p, for x < p.
const fn drop_limb(mut x: Constant, p: &Constant, minus_inverse: i64) -> Constant {
    let q = (x[0].wrapping_mul(minus_inverse) & LIMB_MAX) as i128;
    let (mut sum, mut i) = (x[0] as i128 + q * p[0] as i128, 1);
    while i < MOST_LIMBS {
        sum = (sum >> LIMB_BITS) + x[i] as i128 + q * p[i] as i128;
        x[i - 1] = sum as i64 & LIMB_MAX;
        i += 1;
    }
    x[MOST_LIMBS - 1] = (sum >> LIMB_BITS) as i64;
    x
}
