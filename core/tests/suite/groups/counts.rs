//! The multiplications of the group operations, and of checks on the other curves.

use pairingd_core::{Curve, Encoding, Group, HashSuite, LinearCombination, Pair, Verdict};

use super::reference::{REFERENCES, Reference};
use crate::support::counts::{BATCH, assert_recorded};
use crate::support::sampler::Sampler;

fn reference(curve: Curve, group: Group) -> &'static Reference {
    REFERENCES.iter().find(|of| (of.curve, of.group) == (curve, group)).unwrap()
}

#[test]
fn checks_on_the_other_curves() {
    for &curve in Curve::ALL.iter().filter(|&&curve| curve != Curve::Bls12_381) {
        let [g1, g2] = [Group::G1, Group::G2].map(|group| reference(curve, group));
        let pair = |a: usize, b: usize, negate| Pair { g1: g1.element(a), g2: g2.element(b), negate };
        let items = (1..=BATCH).map(|n| vec![pair(n, BATCH + n, false), pair(BATCH + n, n, true)]).collect();
        assert_recorded(&format!("CheckPairings, {}", curve.name()), BATCH, |engines| {
            assert_eq!(engines.check_pairings(curve, g1.encoding).unwrap().answer(items), vec![Verdict::Valid; BATCH]);
        });
    }
}

#[test]
fn combinations_and_conversions() {
    let mut sampler = Sampler::new(1);
    for group in [Group::G1, Group::G2, Group::Gt] {
        let of = reference(Curve::Bls12_381, group);
        let points = Vec::from_iter((1..=BATCH).map(|n| of.element(n)));
        let scalars = (0..BATCH).map(|_| sampler.bytes(of.scalar_bytes() - 1)).collect();
        let combination = LinearCombination { points: points.clone(), scalars };
        assert_recorded(&format!("MultiScalarMultiply, {group}, {BATCH} terms"), 1, |engines| {
            let multiply = engines.multi_scalar_multiply(of.curve, of.encoding, group).unwrap();
            assert!(multiply.answer(vec![combination])[0].is_ok());
        });
        assert_recorded(&format!("ConvertPoints, {group}"), BATCH, |engines| {
            let convert = engines.convert_points(of.curve, of.encoding, group, Encoding::Gnark, false).unwrap();
            assert!(convert.answer(points).iter().all(Result::is_ok));
        });
    }
}

#[test]
fn hashes() {
    let mut sampler = Sampler::new(2);
    for group in [Group::G1, Group::G2] {
        let messages = (0..BATCH).map(|_| sampler.message()).collect();
        assert_recorded(&format!("HashToCurve, {group}"), BATCH, |engines| {
            let hash = engines.hash_to_curve(Curve::Bls12_381, Encoding::Zcash, group, HashSuite::Sha256Sswu, b"tag");
            assert!(hash.unwrap().answer(messages).iter().all(Result::is_ok));
        });
    }
}
