//! The count of multiplications stands in for time: it catches a slower formula on any machine.

use pairingd_curves::curve::{Curve, PairingCurve};
use pairingd_curves::engine::Engine;
use pairingd_vector::Kind;
use pairingd_vector::internals::count_multiplications;
use pairingd_vector::stages::{self, Stage};

use crate::{Maker, for_each_curve};

const TABLE: &str = include_str!("../../multiplications.tsv");

for_each_curve!(each_stage_takes_the_recorded_multiplications);

fn each_stage_takes_the_recorded_multiplications<C: PairingCurve>(make: Maker<C>, _: &Engine<C>) {
    check(C::ID, stages::of_curve(&make(Kind::Emulated).unwrap()));
}

#[test]
fn hashes_and_secrets_take_the_recorded_multiplications() {
    let Engine { g1, g2, .. } = pairingd_vector::bls12_381(Kind::Emulated).unwrap();
    let hashes = vec![stages::of_hash(&*g1), stages::of_hash(&*g2)];
    check(Curve::Bls12_381, hashes.into_iter().chain([stages::of_secret(&*g1), stages::of_secret(&*g2)]).collect());
}

#[test]
fn bn254_s_hashes_take_the_recorded_multiplications() {
    let Engine { g1, g2, .. } = pairingd_vector::bn254(Kind::Emulated).unwrap();
    check(Curve::Bn254, vec![stages::of_hash(&*g1), stages::of_hash(&*g2)]);
}

/// A fall fails too, or it would leave room for a later rise.
fn check(curve: Curve, stages: Vec<Stage>) {
    let changed = |stage: &Stage| {
        let count = count_multiplications(&stage.run);
        (stage.multiplications(TABLE, curve) != Some(count))
            .then(|| format!("{}\t{}\t{count}\n", curve.name(), stage.name))
    };
    let changed: String = stages.iter().filter_map(changed).collect();
    assert!(changed.is_empty(), "these differ from multiplications.tsv; record a fall, and undo a rise:\n{changed}");
}
