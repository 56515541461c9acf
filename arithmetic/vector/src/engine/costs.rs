//! What a scheduler first expects an element of a full batch to cost.

use std::time::Duration;

use pairingd_curves::curve::Curve;
use pairingd_curves::engine::{GroupCosts, PairingCosts};

/// For G1, G2 and the pairing. Batches weight a point of G1 alone, and one of G2 as a term of a sum,
/// which shares its doublings.
pub fn of(curve: Curve) -> (GroupCosts, GroupCosts, PairingCosts) {
    match curve {
        Curve::Bls12_381 => (
            GroupCosts { map: micros(9.5), mul_secret: micros(11.0), ..group(9.0, 0.1, 4.5) },
            GroupCosts { map: micros(26.0), mul_secret: micros(26.0), ..group(12.5, 0.22, 5.0) },
            pairing(21.0, 50.0, 10.0, 16.0),
        ),
        Curve::Bn254 | Curve::Fp254Bnb => (
            GroupCosts { map: micros(7.0), ..group(1.2, 0.1, 3.0) },
            GroupCosts { map: micros(22.0), ..group(10.0, 0.2, 3.9) },
            pairing(20.0, 38.0, 11.0, 11.0),
        ),
        Curve::Bls12_377 => (group(12.0, 0.14, 4.7), group(19.0, 0.3, 6.0), pairing(25.0, 62.0, 12.0, 18.0)),
        Curve::Bw6_761 => (group(62.0, 0.5, 19.0), group(60.0, 0.5, 9.4), pairing(132.0, 170.0, 41.0, 22.0)),
        _ => unreachable!("every curve with a vector engine has costs"),
    }
}

fn group(validate: f64, add: f64, weight: f64) -> GroupCosts {
    let [validate, add, weight] = [validate, add, weight].map(micros);
    GroupCosts { validate, add, weight, map: Duration::ZERO, mul_secret: Duration::ZERO }
}

fn pairing(pair: f64, product: f64, validate: f64, weight: f64) -> PairingCosts {
    let [pair, product, validate, weight] = [pair, product, validate, weight].map(micros);
    PairingCosts { pair, product, validate, weight }
}

fn micros(count: f64) -> Duration {
    Duration::from_nanos((count * 1e3).round() as u64)
}
