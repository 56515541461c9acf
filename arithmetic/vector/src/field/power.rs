//! Powers in Fp. The exponents are constants of the curve, so branching on them leaks nothing.

use super::Field;
use super::limbs::{Digits, Fp, Wide};
use crate::lanes::{Lanes, kernel};
use pairingd_curves::curve::field::Prime;

const WINDOW: usize = 5;

/// Vectors that are raised side by side, since one chain of products waits on the multiplier's latency.
const CHAINS: usize = 4;

impl<L: Lanes, P: Prime> Fp<L, P> {
    /// The exponent is above one, and its least significant word comes first.
    pub(super) fn raise_each(values: &mut [Self], exponent: &[u64]) {
        for values in values.chunks_mut(CHAINS) {
            let bases: Vec<_> = values.iter().map(|value| kernel!(value.digits())).collect();
            let mut products = vec![kernel!(Wide::zero()); bases.len()];
            let powers = sliding_window(bases, exponent, |powers, factors| {
                for (i, (product, power)) in products.iter_mut().zip(&*powers).enumerate() {
                    match factors.map(|factors| &factors[i]) {
                        Some(factor) => kernel!(*product = power.mul(factor)),
                        None => kernel!(*product = power.square()),
                    }
                }
                reduce_each(powers, &products);
            });
            for (value, power) in values.iter_mut().zip(&powers) {
                kernel!(*value = power.value().normal());
            }
        }
    }
}

/// Nothing in a power is ever subtracted, so a reduced product is an operand as soon as it is carried.
fn reduce_each<L: Lanes, P: Prime>(operands: &mut [Digits<L, P>], products: &[Wide<L, P>]) {
    let ((twos, last), (two_products, last_product)) = (operands.as_chunks_mut::<2>(), products.as_chunks::<2>());
    for (two, [a, b]) in twos.iter_mut().zip(two_products) {
        kernel!({
            let (low_a, low_b) = Wide::from(a.low).reduce_both(Wide::from(b.low));
            *two = [(low_a + a.high).digits_of_positive(), (low_b + b.high).digits_of_positive()];
        });
    }
    if let ([last], [a]) = (last, last_product) {
        kernel!(*last = a.reduce().digits_of_positive());
    }
}

/// `base` to a power above zero. `multiply` squares if it is given no factor.
fn sliding_window<T: Clone>(base: T, exponent: &[u64], mut multiply: impl FnMut(&mut T, Option<&T>)) -> T {
    let (mut base_squared, mut odd_powers) = (base.clone(), vec![base.clone()]);
    multiply(&mut base_squared, None);
    for i in 1..1 << (WINDOW - 1) {
        odd_powers.push(odd_powers[i - 1].clone());
        multiply(&mut odd_powers[i], Some(&base_squared));
    }
    let bit = |i: usize| (exponent[i / 64] >> (i % 64) & 1) as usize;
    let (mut power, mut left) = (base, (0..64 * exponent.len()).rfind(|&i| bit(i) == 1).unwrap_or(0));
    while left > 0 {
        // A lone zero, or the longest run of bits that starts and ends with a one.
        let ends_window = |&i: &usize| bit(i) == 1 && bit(left - 1) == 1;
        let end = (left.saturating_sub(WINDOW)..left).find(ends_window).unwrap_or(left - 1);
        let mut window = 0;
        for i in (end..left).rev() {
            multiply(&mut power, None);
            window = 2 * window + bit(i);
        }
        if window > 0 {
            multiply(&mut power, Some(&odd_powers[window / 2]));
        }
        left = end;
    }
    power
}
