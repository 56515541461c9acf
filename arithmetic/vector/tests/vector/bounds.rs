//! Every method of every engine on intervals: a run that does not panic speaks for all inputs.
//!
//! With one, two and three terms a lane, every step of a loop follows every step that it can.

use pairingd_curves::curve::{Affine, ConstantTime, Coordinates, Group, Gt, Hashable, Miller, Ordinate};
use pairingd_curves::curve::{PairingCurve, PointPair, Sign};
use pairingd_curves::engine::{Engine, GroupEngine, Weight, Weighted};
use pairingd_curves::secret::Secret;
use pairingd_vector::Kind;

use crate::{Maker, for_each_curve};

/// One element spread across the lanes, and three full vectors.
const COUNTS: [usize; 2] = [1, 24];

for_each_curve!(no_input_breaks_a_bound);

fn no_input_breaks_a_bound<C: PairingCurve>(make: Maker<C>, _: &Engine<C>) {
    let Engine { g1, g2, pairing } = make(Kind::Intervals).unwrap();
    every_method(&*g1);
    every_method(&*g2);
    let pair = PointPair { g1: C::G1::GENERATOR, g2: C::G2::GENERATOR };
    for (rows, depth) in [1, 8].into_iter().flat_map(|rows| [1, 2, 3].map(|depth| (rows, depth))) {
        assert_eq!(pairing.miller_loops(&vec![&vec![pair; depth][..]; rows]).len(), rows);
        assert_eq!(pairing.products(&vec![&vec![Miller::one(); depth][..]; 5 * rows]).len(), 5 * rows);
        let powers = vec![(Gt::one(), Weight::short(0xfff)); depth];
        assert_eq!(pairing.powers_vartime(&vec![&powers[..]; rows]).len(), rows);
    }
    for count in COUNTS {
        assert_eq!(pairing.final_exps(&vec![Miller::one(); count]).len(), count);
    }
    assert_eq!(pairing.are_in_gt(&[Gt::<C>::one().0]).len(), 1);
}

fn every_method<G: Group>(group: &dyn GroupEngine<G>) {
    let Affine { x, y } = G::GENERATOR;
    for count in COUNTS {
        for y in [Ordinate::Given(y), Ordinate::Root(Sign::Larger(true))] {
            assert_eq!(group.validate(&vec![Coordinates { x, y }; count]).len(), count);
        }
    }
    let (points, terms) = ([G::GENERATOR; 3], [Weighted::short(G::GENERATOR, u64::MAX); 300]);
    for depth in 1..=3 {
        assert_eq!(group.sums_vartime(&[&points[..depth]; 24]).len(), 24);
        assert_eq!(group.weighted_sums_vartime(&[&terms[..depth]; 24]).len(), 24);
    }
    assert_eq!(group.weighted_sums_vartime(&[&terms]).len(), 1);
    let short = [Weighted::short(G::GENERATOR, 0xffff); 300];
    assert_eq!(group.weighted_sums_vartime(&[&short]).len(), 1);
}

#[test]
fn no_hash_and_no_secret_breaks_a_bound() {
    fn hash<G: Hashable>(group: &dyn GroupEngine<G>) {
        for count in COUNTS {
            assert_eq!(group.map_to_group(&vec![[G::GENERATOR.x; 2]; count]).len(), count);
        }
    }
    fn multiply<G: ConstantTime>(group: &dyn GroupEngine<G>) {
        assert_eq!(group.mul_secrets(&[(&Secret::random::<G>(), G::GENERATOR); 24]).len(), 24);
    }
    let bls12_381 = pairingd_vector::bls12_381(Kind::Intervals).unwrap();
    let bn254 = pairingd_vector::bn254(Kind::Intervals).unwrap();
    hash(&*bls12_381.g1);
    hash(&*bls12_381.g2);
    hash(&*bn254.g1);
    hash(&*bn254.g2);
    multiply(&*bls12_381.g1);
    multiply(&*bls12_381.g2);
}
