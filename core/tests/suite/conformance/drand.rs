//! The League of Entropy's beacons, and drand's bytes for GT.

use pairingd_core::{Ciphersuite, Encoding, Pair, SignedMessage, Suite};

use super::{bytes, key_group, list, text, vectors};
use crate::encodings::on_every_backend;
use crate::support::bls::Verify;
use crate::support::call::{Call, Outcome};
use crate::support::products::ComputePairings;
use crate::support::scheme::{Scheme, Variant};

#[test]
fn beacons_verify_for_their_own_round_alone() {
    let Some(file) = vectors("drand/beacons.json") else { return };
    let chains: Vec<_> = list(&file["chains"], 4).iter().filter(|chain| chain["curve"] == "BLS12-381").collect();
    assert_eq!(chains.len(), 3, "the fourth chain is on BN254");
    for (chain, count) in chains.into_iter().zip([15, 29, 7]) {
        let call = Verify(Scheme::new(key_group(chain), Variant::Basic));
        assert_eq!(call.0.dst, text(&chain["dst"]));
        let beacons = list(&chain["beacons"], count).iter().map(|beacon| SignedMessage {
            public_key: bytes(&chain["public_key"]),
            message: bytes(&beacon["message"]),
            signature: bytes(&beacon["signature"]),
        });
        let mut items: Vec<_> = beacons.collect();
        items.push(SignedMessage { message: items[1].message.clone(), ..items[0].clone() });
        assert_eq!(call.check(&items), [vec![Outcome::Valid; count], vec![Outcome::Invalid]].concat());
    }
}

#[test]
fn evmnets_beacons_verify_for_their_own_round_and_tag_alone() {
    let Some(file) = vectors("drand/beacons.json") else { return };
    let chain = list(&file["chains"], 4).iter().find(|chain| chain["curve"] == "BN254").unwrap();
    let beacons = list(&chain["beacons"], 10).iter().map(|beacon| SignedMessage {
        public_key: bytes(&chain["public_key"]),
        message: bytes(&beacon["message"]),
        signature: bytes(&beacon["signature"]),
    });
    let mut items: Vec<_> = beacons.collect();
    items.push(SignedMessage { message: items[1].message.clone(), ..items[0].clone() });
    let verify = |dst: &str, items: &[SignedMessage]| {
        let suite =
            Suite::new(Ciphersuite::Bn254KeccakMinSigBasic, Encoding::Evm).with_tags(dst.as_bytes(), b"").unwrap();
        on_every_backend(|engines| engines.verify(&suite).unwrap().answer(items.to_vec()))
    };
    assert_eq!(verify("", &items), [vec![Outcome::Valid; 10], vec![Outcome::Invalid]].concat());
    // A tag of the caller's is hashed with Keccak-256 too.
    assert_eq!(verify(text(&chain["dst"]), &items[..1]), [Outcome::Valid]);
    assert_eq!(verify("another tag", &items[..1]), [Outcome::Invalid]);
}

#[test]
fn the_pairing_of_the_generators_has_the_bytes_that_drand_uses() {
    let Some(file) = vectors("drand/gt-generator.json") else { return };
    let item = vec![Pair { g1: bytes(&file["g1"]), g2: bytes(&file["g2"]), negate: false }];
    for count in [1, 3] {
        assert_eq!(ComputePairings.check(&vec![item.clone(); count]), vec![Outcome::value(bytes(&file["gt"])); count]);
    }
}
