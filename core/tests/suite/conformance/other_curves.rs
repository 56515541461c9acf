//! Published values on Fp254BNb and BW6-761, which come as plain coordinates.

use bytes::Bytes;
use pairingd_core::{Curve, Encoding, Group, LinearCombination, Pair};
use serde_json::Value;

use super::{bytes, list, text, vectors};
use crate::support::backends::UNCACHED;

#[test]
fn the_pairing_on_fp254bnb_is_mcls() {
    let Some(file) = vectors("other-curves/fp254bnb-pairing.json") else { return };
    let g1 = little_endian(["x", "y"].map(|name| &file["g1"][name]), 32);
    let g2 = little_endian(["x_c0", "x_c1", "y_c0", "y_c1"].map(|name| &file["g2"][name]), 32);
    check_pairing(
        Curve::Fp254Bnb,
        Encoding::Mcl,
        Pair { g1, g2, negate: false },
        little_endian(list(&file["pairing"], 12), 32),
    );
}

/// The file holds the power of the pairing that arkworks gives, and not gnark's.
#[test]
fn the_pairing_on_bw6_761_in_arkworks_encoding_is_kilics() {
    let Some(file) = vectors("other-curves/bw6-761-pairing.json") else { return };
    let [g1, g2] = [(Group::G1, &file["g1"]), (Group::G2, &file["g2"])].map(|(group, point)| {
        let convert = UNCACHED[0].convert_points(Curve::Bw6_761, Encoding::Evm, group, Encoding::Arkworks, false);
        let point = [bytes(&point["x"]), bytes(&point["y"])].concat();
        Bytes::from(convert.unwrap().answer(vec![point.into()]).remove(0).unwrap())
    });
    check_pairing(
        Curve::Bw6_761,
        Encoding::Arkworks,
        Pair { g1, g2, negate: false },
        little_endian(list(&file["pairing"], 6), 96),
    );
}

#[test]
fn constantines_multiples_on_fp254bnb_are_reproduced() {
    for (group, name) in [(Group::G1, "G1"), (Group::G2, "G2")] {
        let Some(file) = vectors(&format!("other-curves/tv_BN254_Nogami_scalar_mul_{name}_254bit.json")) else {
            return;
        };
        let cases = list(&file["vectors"], 40);
        let item = |case: &Value| LinearCombination {
            points: vec![in_mcl(&case["P"])],
            scalars: vec![big_endian(&case["scalar"], 32).into()],
        };
        let expected: Vec<_> = cases.iter().map(|case| Ok(in_mcl(&case["Q"]).to_vec())).collect();
        for engines in UNCACHED.iter() {
            let operation = engines.multi_scalar_multiply(Curve::Fp254Bnb, Encoding::Mcl, group).unwrap();
            assert_eq!(
                operation.answer(cases.iter().map(item).collect()),
                expected,
                "{name} on {}",
                engines.backend().name()
            );
        }
    }
}

/// Three at once, since a lone pairing would never reach the vector engine.
fn check_pairing(curve: Curve, encoding: Encoding, pair: Pair, expected: Bytes) {
    for engines in UNCACHED.iter() {
        let values = engines.compute_pairings(curve, encoding).unwrap().answer(vec![vec![pair.clone()]; 3]);
        assert_eq!(values, vec![Ok(expected.to_vec()); 3], "{}", engines.backend().name());
    }
}

/// x, with the parity of y's constant coefficient in its highest bit.
fn in_mcl(point: &Value) -> Bytes {
    let [x, y] = [&point["x"], &point["y"]].map(|coordinate| match coordinate {
        Value::Object(_) => little_endian([&coordinate["c0"], &coordinate["c1"]], 32),
        _ => little_endian([coordinate], 32),
    });
    let mut compressed = x.to_vec();
    *compressed.last_mut().unwrap() |= y[0] << 7;
    compressed.into()
}

fn little_endian<'a>(integers: impl IntoIterator<Item = &'a Value>, length: usize) -> Bytes {
    integers.into_iter().flat_map(|integer| big_endian(integer, length).into_iter().rev()).collect()
}

/// Some files drop leading zeros.
fn big_endian(integer: &Value, length: usize) -> Vec<u8> {
    hex::decode(format!("{:0>1$}", text(integer).trim_start_matches("0x"), 2 * length)).unwrap()
}
