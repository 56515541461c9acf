//! Each suite of HashToCurve.

use bytes::Bytes;
use pairingd_core::{Curve, Encoding, Group, HashSuite};
use serde_json::Value;

use super::{bytes, list, text, vectors};
use crate::support::backends::UNCACHED;

/// Each case is a message and its point in the EVM's encoding.
#[track_caller]
fn check(curve: Curve, group: Group, suite: HashSuite, dst: &str, cases: impl Iterator<Item = (Bytes, Vec<u8>)>) {
    let (messages, points): (Vec<_>, Vec<_>) = cases.map(|(message, point)| (message, Ok(point))).unzip();
    for engines in UNCACHED.iter() {
        let hash = engines.hash_to_curve(curve, Encoding::Evm, group, suite, dst.as_bytes()).unwrap();
        assert_eq!(hash.answer(messages.clone()), points, "{dst} on {}", engines.backend().name());
    }
}

/// A coordinate is written "c0" or "c0,c1". EIP-2537 has 64 bytes for each, and EIP-197 has 32 and c1 first.
fn as_evm(curve: Curve, point: &Value) -> Vec<u8> {
    let coordinate = |value: &Value| {
        let coefficients = text(value).split(',').map(|hex| hex.trim_start_matches("0x"));
        match curve {
            Curve::Bn254 => coefficients.rev().map(|hex| format!("{hex:0>64}")).collect::<String>(),
            _ => coefficients.map(|hex| format!("{hex:0>128}")).collect(),
        }
    };
    hex::decode(coordinate(&point["x"]) + &coordinate(&point["y"])).unwrap()
}

#[test]
fn the_sha_256_suites_give_the_points_of_rfc_9380_and_gnark() {
    for (curve, name, suite, map) in [
        (Curve::Bls12_381, "BLS12381", HashSuite::Sha256Sswu, "SSWU"),
        (Curve::Bn254, "BN254", HashSuite::Sha256Svdw, "SVDW"),
    ] {
        for group in [Group::G1, Group::G2] {
            let Some(file) = vectors(&format!("rfc9380/{name}{group}_XMD-SHA-256_{map}_RO_.json")) else { return };
            let case = |case: &Value| (text(&case["msg"]).to_owned().into(), as_evm(curve, &case["P"]));
            check(curve, group, suite, text(&file["dst"]), list(&file["vectors"], 5).iter().map(case));
        }
    }
}

#[test]
fn the_keccak_suite_gives_the_points_of_drands_evmnet() {
    let Some(file) = vectors("drand/evmnet-hash-to-g1.json") else { return };
    let cases = list(&file["vectors"], 7).iter().map(|case| (bytes(&case["msg"]), bytes(&case["point"]).to_vec()));
    check(Curve::Bn254, Group::G1, HashSuite::Keccak256Svdw, text(&file["dst"]), cases);
}
