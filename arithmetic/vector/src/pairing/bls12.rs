//! The optimal ate pairing on BLS12 curves.

use super::Pair;
use crate::field::{InLanes, Sextic};
use crate::lanes::Lanes;
use pairingd_curves::curve::Bls12;

/// In each lane, the product of f_(z,Q)(P) over the pairs, of which there must be at least one.
pub fn miller_loop<L: Lanes, C: Bls12<Base: InLanes>>(pairs: &mut [Pair<L, C>]) -> Sextic<L, C> {
    let z = C::Z.unsigned_abs();
    let first_bit = z.ilog2() - 1;
    let mut f = Sextic::from_line(&pairs[0].double_step());
    for bit in (0..=first_bit).rev() {
        if bit < first_bit {
            f.square();
        }
        for (i, pair) in pairs.iter_mut().enumerate() {
            if (bit, i) != (first_bit, 0) {
                f.mul_line(&pair.double_step());
            }
            if z >> bit & 1 == 1 {
                f.mul_line(&pair.add_step());
            }
        }
    }
    if C::Z < 0 { f.conjugate() } else { f }
}

/// f^(3(p¹² − 1)/r), given 1/f. After the easy part, (p⁶ − 1)(p² + 1), it follows Hayashida, Hayasaka and
/// Teruya: 3(p⁴ − p² + 1)/r = (z − 1)²(z + p)(z² + p² − 1) + 3.
pub fn final_exp<L: Lanes, C: Bls12<Base: InLanes>>(f: &Sextic<L, C>, inverse: &Sextic<L, C>) -> Sextic<L, C> {
    let f = f.conjugate().mul(inverse);
    let f = f.frobenius().frobenius().mul(&f);
    let a = power_z(&f).mul(&f.conjugate());
    let a = power_z(&a).mul(&a.conjugate());
    let a = power_z(&a).mul(&a.frobenius());
    let a = power_z(&power_z(&a)).mul(&a.frobenius().frobenius()).mul(&a.conjugate());
    a.mul(&f.cyclotomic_power(3))
}

fn power_z<L: Lanes, C: Bls12<Base: InLanes>>(a: &Sextic<L, C>) -> Sextic<L, C> {
    let power = a.cyclotomic_power(C::Z.unsigned_abs());
    if C::Z < 0 { power.conjugate() } else { power }
}
