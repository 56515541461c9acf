//! The bytes that blst, gnark-crypto, arkworks and mcl write for generators, identities and their pairing.

use std::collections::BTreeMap;

use bytes::Bytes;
use pairingd_core::{Curve, Encoding, Engines, Group, Pair, Reason};

use super::file;
use crate::encodings::{on_every_backend, write_gt};
use crate::support::backends::UNCACHED;
use crate::support::call::Outcome;

type Rows<'a> = BTreeMap<&'a str, Bytes>;

#[test]
fn each_librarys_bytes_are_read_and_written_in_its_encoding() {
    let Some(text) = file("encodings/generators.tsv") else { return };
    let mut tables = BTreeMap::<_, Rows>::new();
    for line in str::from_utf8(&text).unwrap().lines().skip(1) {
        let [library, curve, item, bytes] = line.split('\t').collect::<Vec<_>>()[..] else { panic!("{line}") };
        tables.entry((library, curve)).or_default().insert(item, hex::decode(bytes).unwrap().into());
    }
    assert_eq!((tables.len(), tables.values().map(Rows::len).sum()), (14, 169));
    for ((library, name), rows) in &tables {
        let curve = *Curve::ALL.iter().find(|curve| curve.name().eq_ignore_ascii_case(name)).unwrap();
        let encoding = match *library {
            "blst" | "mcl-eth" => Encoding::Zcash,
            "gnark" => Encoding::Gnark,
            "ark" => Encoding::Arkworks,
            "mcl" => Encoding::Mcl,
            other => panic!("no library {other}"),
        };
        let table = Table { library, curve, encoding, rows };
        let pairing = table.pairing();
        rows.iter().for_each(|(item, bytes)| table.check(item, bytes, &pairing));
    }
}

struct Table<'a> {
    library: &'a str,
    curve: Curve,
    encoding: Encoding,
    rows: &'a Rows<'a>,
}

impl Table<'_> {
    fn check(&self, item: &str, bytes: &Bytes, pairing: &Outcome) {
        let context = format!("{} on {}: {item}", self.library, self.curve.name());
        let parameters = UNCACHED[0].curve_parameters(self.curve, self.encoding).unwrap();
        let group = if item.starts_with("g1") { Group::G1 } else { Group::G2 };
        let size = parameters.field_modulus.len();
        match item.split('.').collect::<Vec<_>>()[..] {
            ["p"] => assert_eq!(parameters.field_modulus, *bytes, "{context}"),
            ["r"] => assert_eq!(parameters.group_order, *bytes, "{context}"),
            // mcl's Ethereum mode keeps mcl's own uncompressed identity, which the standard forbids.
            [_, "inf", "u"] if self.library == "mcl-eth" => {
                assert_eq!(
                    self.convert(group, self.encoding, true, bytes).fault(),
                    Some((Reason::NotOnCurve, "point"))
                );
            }
            [name, point, form] if name != "gt" => {
                let compressed = &self.rows[&*format!("{name}.{point}.c")];
                assert_eq!(self.convert(group, self.encoding, false, bytes), Outcome::value(compressed), "{context}");
                assert_eq!(
                    self.convert(group, self.encoding, form == "u", compressed),
                    Outcome::value(bytes),
                    "{context}"
                );
                let generator = if group == Group::G1 { parameters.g1_generator } else { parameters.g2_generator };
                assert_eq!(generator == *compressed, point == "gen", "{context}");
            }
            [name, "xy"] => {
                let mut coefficients: Vec<_> = bytes.chunks(size).map(<[u8]>::to_vec).collect();
                match self.curve {
                    Curve::Bn254 if group == Group::G2 => coefficients.chunks_mut(2).for_each(<[_]>::reverse),
                    Curve::Bn254 | Curve::Bw6_761 => {}
                    _ => coefficients.iter_mut().for_each(|digits| *digits = [&[0; 16], &digits[..]].concat()),
                }
                let evm = self.convert(group, Encoding::Evm, true, &self.rows[&*format!("{name}.gen.c")]);
                assert_eq!(evm, Outcome::value(coefficients.concat()), "{context}");
            }
            // These two lay GT out in ways of their own, which ZCASH does not follow.
            ["gt", "bytes"] if self.library == "blst" => {
                let place = |(power, part): (usize, usize)| &bytes[96 * power + 48 * part..][..48];
                let tower = [0, 2, 4, 1, 3, 5].into_iter().flat_map(|power| [(power, 0), (power, 1)]).map(place);
                assert_eq!(*pairing, self.laid_out(tower), "{context}");
            }
            ["gt", "bytes"] if self.library == "mcl-eth" => {
                let tower = bytes.chunks(2 * size).flat_map(|halves| halves.rchunks(size));
                assert_eq!(*pairing, self.laid_out(tower), "{context}");
            }
            ["gt", "bytes"] => {
                assert_eq!(*pairing, Outcome::value(bytes), "{context}");
                assert_eq!(self.convert(Group::Gt, self.encoding, false, bytes), Outcome::value(bytes), "{context}");
            }
            ["gt", "tower", ..] => assert_eq!(*pairing, self.laid_out(bytes.chunks(size)), "{context}"),
            _ => panic!("{context} is not checked"),
        }
    }

    fn convert(&self, group: Group, target: Encoding, uncompressed: bool, bytes: &Bytes) -> Outcome {
        let operation =
            |engines: &Engines| engines.convert_points(self.curve, self.encoding, group, target, uncompressed);
        on_every_backend(|engines| operation(engines).unwrap().answer(vec![bytes.clone()])).remove(0)
    }

    fn pairing(&self) -> Outcome {
        let pair = Pair { g1: self.rows["g1.gen.c"].clone(), g2: self.rows["g2.gen.u"].clone(), negate: false };
        let operation = |engines: &Engines| engines.compute_pairings(self.curve, self.encoding);
        on_every_backend(|engines| operation(engines).unwrap().answer(vec![vec![pair.clone()]; 3])).remove(0)
    }

    /// From big-endian coefficients, the lowest first.
    fn laid_out<'a>(&self, tower: impl Iterator<Item = &'a [u8]>) -> Outcome {
        Outcome::value(write_gt(self.encoding, &tower.map(<[u8]>::to_vec).collect()))
    }
}
