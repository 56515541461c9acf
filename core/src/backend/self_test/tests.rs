use pairingd_curves::curve::{Coefficients, Gt};
use pairingd_curves::engine::{GroupCosts, PairingCosts, PairingEngine};
use zeroize::Zeroizing;

use super::*;

#[test]
fn the_expected_digests_are_the_scalar_engines() {
    let digests = [
        digest(&pairingd_scalar::bls12_381(), LANES),
        digest(&pairingd_scalar::bn254(), LANES),
        digest(&pairingd_scalar::bls12_377(), LANES),
        digest(&pairingd_scalar::bw6_761(), LANES),
        digest(&pairingd_scalar::fp254bnb(), LANES),
    ];
    assert_eq!(Vec::from_iter(Curve::ALL.iter().map(|&curve| expected(curve).to_vec())), digests);
}

#[test]
fn a_fault_in_any_one_lane_of_any_method_is_noticed() {
    let passes_with = |part, method, lane| {
        let Engine { g1, g2, pairing } = pairingd_scalar::bls12_381();
        let fault = |here| Fault { method: if part == here { method } else { "none" }, lane };
        passes(&Engine {
            g1: Box::new(Faulty(g1, fault("g1"))),
            g2: Box::new(Faulty(g2, fault("g2"))),
            pairing: Box::new(Faulty(pairing, fault("pairing"))),
        })
    };
    assert!(passes_with("none", "none", 0));
    let of_groups = ["no curve check", "no subgroup check", "roots", "sums", "weighted sums", "map", "secrets"];
    let of_pairing = ["loops", "products", "final exps", "all in GT", "none in GT", "powers"];
    for (part, methods) in [("g1", &of_groups[..]), ("g2", &of_groups), ("pairing", &of_pairing)] {
        for method in methods {
            for lane in 0..LANES {
                assert!(!passes_with(part, method, lane), "{part}: {method} in lane {lane}");
            }
        }
    }
}

/// The scalar engine, posing as one of eight lanes.
struct Faulty<E: ?Sized>(Box<E>, Fault);

struct Fault {
    method: &'static str,
    lane: usize,
}

impl Fault {
    fn spoil<T>(&self, method: &str, mut results: Vec<T>, change: impl FnMut(&mut T)) -> Vec<T> {
        // Sparing lone elements and the long sums leaves the fault to the digest of eight lanes.
        if method == self.method && results.len() >= LANES {
            results.iter_mut().skip(self.lane).step_by(LANES).for_each(change);
        }
        results
    }
}

fn negate<G: Group>(point: &mut Affine<G>) {
    *point = -*point;
}

fn flip_a_bit<F: Field>(coefficients: &mut [F; 6]) {
    coefficients[3].coefficients_mut()[0].as_mut()[0] ^= 1;
}

impl<G: Group> GroupEngine<G> for Faulty<dyn GroupEngine<G>> {
    fn costs(&self) -> GroupCosts {
        self.0.costs()
    }

    fn validate(&self, claims: &[Coordinates<G>]) -> Vec<Result<Affine<G>, NotMember>> {
        let overlook = |refusal| {
            move |result: &mut Result<_, _>| {
                if *result == Err(refusal) {
                    *result = Ok(G::GENERATOR);
                }
            }
        };
        let results = self.1.spoil("no curve check", self.0.validate(claims), overlook(NotMember::NotOnCurve));
        let results = self.1.spoil("no subgroup check", results, overlook(NotMember::NotInSubgroup));
        self.1.spoil("roots", results, |result| result.iter_mut().for_each(negate))
    }

    fn sums_vartime(&self, rows: &[&[Affine<G>]]) -> Vec<Affine<G>> {
        self.1.spoil("sums", self.0.sums_vartime(rows), negate)
    }

    fn weighted_sums_vartime(&self, rows: &[&[Weighted<G>]]) -> Vec<Affine<G>> {
        self.1.spoil("weighted sums", self.0.weighted_sums_vartime(rows), negate)
    }

    fn map_to_group(&self, inputs: &[[G::Field; 2]]) -> Vec<Affine<G>>
    where
        G: Hashable,
    {
        self.1.spoil("map", self.0.map_to_group(inputs), negate)
    }

    fn mul_secrets(&self, terms: &[(&Secret, Affine<G>)]) -> Zeroizing<Vec<Affine<G>>>
    where
        G: ConstantTime,
    {
        self.1.spoil("secrets", self.0.mul_secrets(terms).to_vec(), negate).into()
    }
}

impl<C: PairingCurve> PairingEngine<C> for Faulty<dyn PairingEngine<C>> {
    fn costs(&self) -> PairingCosts {
        self.0.costs()
    }

    fn width(&self) -> usize {
        LANES
    }

    fn miller_loops(&self, rows: &[&[PointPair<C>]]) -> Vec<Miller<C>> {
        self.1.spoil("loops", self.0.miller_loops(rows), |value| flip_a_bit(&mut value.0))
    }

    fn products(&self, rows: &[&[Miller<C>]]) -> Vec<Miller<C>> {
        self.1.spoil("products", self.0.products(rows), |value| flip_a_bit(&mut value.0))
    }

    fn final_exps(&self, values: &[Miller<C>]) -> Vec<Gt<C>> {
        self.1.spoil("final exps", self.0.final_exps(values), |value| *value = value.inverse())
    }

    fn are_in_gt(&self, claims: &[Coefficients<C>]) -> Vec<bool> {
        let results = self.1.spoil("all in GT", self.0.are_in_gt(claims), |is_member| *is_member = true);
        self.1.spoil("none in GT", results, |is_member| *is_member = false)
    }

    fn powers_vartime(&self, rows: &[&[(Gt<C>, Weight)]]) -> Vec<Gt<C>> {
        self.1.spoil("powers", self.0.powers_vartime(rows), |value| flip_a_bit(&mut value.0))
    }
}
