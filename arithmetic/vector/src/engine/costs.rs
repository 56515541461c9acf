//! What a scheduler first expects an element of a full batch to cost.

use std::time::Duration;

use pairingd_curves::curve::Curve;
use pairingd_curves::engine::{GroupCosts, PairingCosts};

/// For G1, G2 and the pairing. The numbers are nanoseconds, in the order of the fields.
pub fn of(curve: Curve) -> (GroupCosts, GroupCosts, PairingCosts) {
    let (g1, g2, pairing) = match curve {
        Curve::Bn254 | Curve::Fp254Bnb => {
            ([1_000, 60, 2_500, 5_500, 0], [11_000, 130, 3_000, 17_000, 0], [17_000, 30_000, 9_000, 9_000])
        }
        Curve::Bls12_377 => ([11_000, 100, 4_500, 0, 0], [18_000, 220, 5_000, 0, 0], [22_000, 52_000, 10_000, 14_000]),
        Curve::Bw6_761 => ([60_000, 350, 15_000, 0, 0], [60_000, 350, 8_000, 0, 0], [105_000, 190_000, 45_000, 20_000]),
        _ => {
            ([9_000, 100, 4_500, 9_500, 11_000], [12_500, 220, 5_000, 26_000, 26_000], [21_000, 50_000, 10_000, 14_000])
        }
    };
    let group = |nanoseconds: [u64; 5]| {
        let [validate, add, weight, map, mul_secret] = nanoseconds.map(Duration::from_nanos);
        GroupCosts { validate, add, weight, map, mul_secret }
    };
    let [pair, product, validate, weight] = pairing.map(Duration::from_nanos);
    (group(g1), group(g2), PairingCosts { pair, product, validate, weight })
}
