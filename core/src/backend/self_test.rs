//! The known-answer test that an engine must pass before it is used.

use sha2::{Digest, Sha256};

use crate::encoding::Encoding;
use pairingd_curves::curve::bls12_381::Bls12_381;
use pairingd_curves::curve::field::Field;
use pairingd_curves::curve::{Affine, ConstantTime, Coordinates, Hashable, Ordinate, PointPair, Sign};
use pairingd_curves::engine::{Engine, GroupEngine, Weighted};
use pairingd_curves::secret::Secret;

/// The digest that blst gives. It depends on every operation of an engine, in all eight lanes.
const EXPECTED: &str = "8e7d6fbce7ee8cc6941cc392da10d14e9a2c6aa554498d168bdb36e52753da57";
/// Each of the four steps that combine neighbours leaves one value fewer, and eight must remain.
const COUNT: u64 = 12;

pub fn passes(engine: &Engine<Bls12_381>) -> bool {
    transcript(engine).as_deref() == Some(EXPECTED)
}

fn transcript(engine: &Engine<Bls12_381>) -> Option<String> {
    let (g1, g2) = (points(&*engine.g1)?, points(&*engine.g2)?);
    let pairs: Vec<_> = g1.into_iter().zip(g2).map(|(g1, g2)| PointPair { g1, g2 }).collect();
    let loops = engine.pairing.miller_loops(&pairs.windows(2).collect::<Vec<_>>());
    let products = engine.pairing.products(&loops.windows(2).collect::<Vec<_>>());
    let values = engine.pairing.final_exps(&products);
    let hash = values.iter().fold(Sha256::new(), |hash, value| hash.chain_update(Encoding::Zcash.write_gt(value)));
    Some(hash.finalize().iter().map(|byte| format!("{byte:02x}")).collect())
}

/// Takes some points through every operation of a group, if it refuses what it must.
fn points<G: Hashable + ConstantTime>(group: &dyn GroupEngine<G>) -> Option<Vec<Affine<G>>> {
    let small = |n| G::Field::small([n, 1]);
    let hashed = group.map_to_group(&Vec::from_iter((0..COUNT).map(|n| [small(n), small(n + COUNT)])));
    let secret = Secret::from_be_bytes::<G>(&[0x5a; 32])?;
    let products = group.mul_secrets(&hashed.iter().map(|&point| (&secret, point)).collect::<Vec<_>>());

    let compressed = |x| Coordinates { x, y: Ordinate::Root(Sign::Larger(true)) };
    let uncompressed = |point: &Affine<G>| Coordinates { x: point.x, y: Ordinate::Given(point.y) };
    let (first, rest) = products.split_at(8);
    let valid: Vec<_> = first.iter().map(|point| compressed(point.x)).chain(rest.iter().map(uncompressed)).collect();
    let valid: Vec<_> = group.validate(&valid).into_iter().collect::<Result<_, _>>().ok()?;
    // About half of these are on the curve, and none is in the subgroup.
    let invalid = Vec::from_iter((0..8).map(|n| compressed(small(n))));
    if group.validate(&invalid).iter().any(Result::is_ok) {
        return None;
    }

    let weighted = |(&point, n): (_, u64)| Weighted::short(point, n.wrapping_mul(0x9e37_79b9_7f4a_7c15));
    let terms: Vec<_> = valid.iter().zip(1..).map(weighted).collect();
    let multiples = group.weighted_sums_vartime(&terms.windows(2).collect::<Vec<_>>());
    Some(group.sums_vartime(&multiples.windows(2).collect::<Vec<_>>()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use pairingd_curves::curve::{Gt, Miller};
    use pairingd_curves::engine::{PairingCosts, PairingEngine};

    #[test]
    fn the_expected_answer_is_blsts() {
        assert_eq!(transcript(&pairingd_scalar::bls12_381()).as_deref(), Some(EXPECTED));
    }

    #[test]
    fn a_fault_in_any_one_lane_is_noticed() {
        for lane in 0..8 {
            assert!(!passes(&Engine { pairing: Box::new(FaultyLane(lane)), ..pairingd_scalar::bls12_381() }));
        }
    }

    struct FaultyLane(usize);

    impl PairingEngine<Bls12_381> for FaultyLane {
        fn costs(&self) -> PairingCosts {
            pairingd_scalar::bls12_381().pairing.costs()
        }

        fn width(&self) -> usize {
            8
        }

        fn miller_loops(&self, rows: &[&[PointPair<Bls12_381>]]) -> Vec<Miller<Bls12_381>> {
            let mut values = pairingd_scalar::bls12_381().pairing.miller_loops(rows);
            values[self.0].0[3].0[0][0] ^= 1;
            values
        }

        fn products(&self, rows: &[&[Miller<Bls12_381>]]) -> Vec<Miller<Bls12_381>> {
            pairingd_scalar::bls12_381().pairing.products(rows)
        }

        fn are_in_gt(&self, _: &[pairingd_curves::curve::Coefficients<Bls12_381>]) -> Vec<bool> {
            todo!()
        }

        fn powers_vartime(&self, _: &[&[(Gt<Bls12_381>, pairingd_curves::engine::Weight)]]) -> Vec<Gt<Bls12_381>> {
            todo!()
        }

        fn final_exps(&self, values: &[Miller<Bls12_381>]) -> Vec<Gt<Bls12_381>> {
            pairingd_scalar::bls12_381().pairing.final_exps(values)
        }
    }
}
