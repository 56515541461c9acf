//! Hashing to the curve. The published vectors are in `conformance`.

use bytes::Bytes;
use pairingd_core::{Curve, Encoding, Group, HashSuite, Reason, SetupError};
use sha3::{Digest, Keccak256};

use crate::support::backends::UNCACHED;
use crate::support::point;
use crate::support::sampler::Sampler;

#[test]
fn messages_hash_as_in_blst_under_short_and_long_tags() {
    let mut sampler = Sampler::new(1);
    let mut messages = [0, 1, 55, 56, 64, 1000, 0].map(|length| sampler.bytes(length)).to_vec();
    messages.extend_from_within(2..5);
    for (group, side) in [(Group::G1, point::Group::G1), (Group::G2, point::Group::G2)] {
        for dst in [1, 255, 256].map(|length| sampler.bytes(length)) {
            let expected = messages.iter().map(|message| Ok(side.hash(message, &dst).compressed().to_vec()));
            let expected: Vec<_> = expected.collect();
            for engines in UNCACHED.iter() {
                let hash = engines.hash_to_curve(Curve::Bls12_381, Encoding::Zcash, group, HashSuite::Sha256Sswu, &dst);
                assert_eq!(hash.unwrap().answer(messages.clone()), expected);
            }
        }
    }
}

/// RFC 9380, section 5.3.3.
#[test]
fn a_long_tag_is_shortened_by_the_suites_own_hash() {
    let hash = |dst: &[u8]| {
        let hash = UNCACHED[0].hash_to_curve(Curve::Bn254, Encoding::Evm, Group::G1, HashSuite::Keccak256Svdw, dst);
        hash.unwrap().answer(vec![Bytes::from("abc")]).remove(0).unwrap()
    };
    let shortened = |dst: &[u8]| Keccak256::digest([b"H2C-OVERSIZE-DST-", dst].concat());
    assert_eq!(hash(&[7; 256]), hash(&shortened(&[7; 256])));
    assert_ne!(hash(&[7; 255]), hash(&shortened(&[7; 255])));
}

#[test]
fn a_suite_serves_only_its_own_groups() {
    let mut served = Vec::new();
    for &curve in Curve::ALL {
        let &encoding = Encoding::ALL.iter().find(|encoding| encoding.exists_on(curve)).unwrap();
        for suite in [HashSuite::Sha256Sswu, HashSuite::Sha256Svdw, HashSuite::Keccak256Svdw] {
            for group in [Group::G1, Group::G2, Group::Gt] {
                match UNCACHED[0].hash_to_curve(curve, encoding, group, suite, b"tag") {
                    Ok(_) => served.push(format!("{}{group}_{}", curve.name(), suite.name())),
                    Err(error) => assert_eq!(error, SetupError::NoSuchHash { curve, group, suite }),
                }
            }
        }
    }
    let expected = [
        "BLS12-381G1_XMD:SHA-256_SSWU",
        "BLS12-381G2_XMD:SHA-256_SSWU",
        "BN254G1_XMD:SHA-256_SVDW",
        "BN254G2_XMD:SHA-256_SVDW",
        "BN254G1_XMD:KECCAK-256_SVDW",
    ];
    assert_eq!(served, expected);
}

#[test]
fn an_empty_tag_is_refused() {
    let hash = UNCACHED[0].hash_to_curve(Curve::Bls12_381, Encoding::Zcash, Group::G1, HashSuite::Sha256Sswu, b"");
    let Err(SetupError::BadParameter(error)) = hash else { panic!("the tag was not refused") };
    assert_eq!((error.reason, error.field.as_str()), (Reason::Empty, "dst"));
}
