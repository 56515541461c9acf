//! Proofs from snarkjs, gnark and bellman, and c-kzg's openings.

use ark_ff::{BigInt, BigInteger};
use bytes::Bytes;
use pairingd_core::Verdict::{Invalid, Valid};
use pairingd_core::{Curve, Encoding, Groth16Format, Groth16Key, Groth16Proof, KzgOpening, SetupError, Verdict};

use super::{bytes, file, list, vectors};
use crate::support::backends::UNCACHED;

fn files(folder: &str, names: [&str; 3]) -> Option<(Bytes, Groth16Proof)> {
    let read = |name| file(&format!("groth16/{folder}/{name}")).map(Bytes::from);
    let key = read(names[0])?;
    Some((key, Groth16Proof { proof: read(names[1])?, public_inputs_file: read(names[2])?, ..Default::default() }))
}

#[test]
fn proofs_from_snarkjs_hold_for_their_own_input_alone() {
    for (name, is_forgeable) in [
        ("garaga-bn254", true),
        ("garaga-bls12381", false),
        ("risc0-test-bn254", false),
        ("co-snarks-poseidon-bls12381", false),
        ("co-snarks-poseidon-bn254", true),
        ("co-snarks-multiplier2-bn254", false),
    ] {
        let names = ["verification_key.json", "proof.json", "public.json"];
        let Some((key, good)) = files(&format!("snarkjs/{name}"), names) else { return };
        let [input]: [String; 1] = serde_json::from_slice(&good.public_inputs_file).unwrap();
        let mut raised: BigInt<4> = input.parse().unwrap();
        raised.add_with_carry(&BigInt::one());
        let bad = Groth16Proof { public_inputs_file: format!("[\"{raised}\"]").into(), ..good.clone() };
        let key = Groth16Key::new(Groth16Format::Snarkjs, None, key);
        for engines in UNCACHED.iter() {
            let strict = engines.verify_groth16(&key).err();
            assert_eq!(matches!(strict, Some(SetupError::ForgeableKey(_))), is_forgeable, "{name}: {strict:?}");
            let operation = engines.verify_groth16(&key.clone().allowing_forgery()).unwrap();
            assert_eq!(operation.answer(vec![good.clone(), bad.clone()]), [Valid, Invalid], "{name}");
        }
    }
}

#[test]
fn a_proof_in_the_layout_of_gnark_0_10_holds() {
    let names = ["groth16.vk", "groth16.proof", "groth16.pub"];
    let Some((key, good)) = files("gnark/aligned-binary-bn254", names) else { return };
    let mut changed = good.public_inputs_file.to_vec();
    changed[43] ^= 1;
    let items = vec![good.clone(), Groth16Proof { public_inputs_file: changed.into(), ..good }];
    let key = Groth16Key::new(Groth16Format::Gnark, Some(Curve::Bn254), key);
    for engines in UNCACHED.iter() {
        assert_eq!(engines.verify_groth16(&key).unwrap().answer(items.clone()), [Valid, Invalid]);
    }
}

#[test]
fn bellmans_proofs_get_their_verdicts() {
    let Some(file) = vectors("groth16/gnark/bellman-bls12381.json") else { return };
    for (i, case) in list(&file["cases"], 12).iter().enumerate() {
        let key = Groth16Key::new(Groth16Format::Gnark, Some(Curve::Bls12_381), bytes(&case["vk"]));
        let public_inputs = bytes(&case["inputs"]).chunks(32).map(Bytes::copy_from_slice).collect();
        let item = Groth16Proof { proof: bytes(&case["proof"]), public_inputs, ..Default::default() };
        let expected = if case["valid"].as_bool().unwrap() { Valid } else { Invalid };
        for engines in UNCACHED.iter() {
            assert_eq!(engines.verify_groth16(&key).unwrap().answer(vec![item.clone()])[0], expected, "case {i}");
        }
    }
}

#[test]
fn ethereums_openings_get_their_verdicts() {
    let Some(file) = vectors("kzg/verify_kzg_proof.json") else { return };
    let cases = list(&file["cases"], 122);
    let opening = |case: &serde_json::Value| {
        let [commitment, z, y, proof] = ["commitment", "z", "y", "proof"].map(|field| bytes(&case[field]));
        KzgOpening { commitment, z, y, proof }
    };
    let outcome = |verdict: Verdict| (!matches!(verdict, Verdict::Malformed(_))).then_some(verdict == Valid);
    let expected: Vec<_> = cases.iter().map(|case| case["output"].as_bool()).collect();
    let given = UNCACHED[0].verify_kzg(Curve::Bls12_381, Encoding::Zcash, &bytes(&file["tau_g2"]));
    for operation in UNCACHED.iter().map(|engines| engines.verify_ethereum_kzg(Encoding::Zcash)).chain([given]) {
        let verdicts = operation.unwrap().answer(cases.iter().map(opening).collect());
        assert_eq!(Vec::from_iter(verdicts.into_iter().map(outcome)), expected);
    }
}
