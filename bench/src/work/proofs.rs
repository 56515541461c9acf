//! Proofs that cost a few additions to make, and as much as any others to check.

use std::sync::LazyLock;

use ark_ff::Field as _;
use bytes::Bytes;
use pairingd_curves::curve::bls12_381::{self, Bls12_381};
use pairingd_curves::curve::bn254::{self, Bn254};
use pairingd_curves::curve::field::Element;
use pairingd_curves::curve::{Coordinates, Curve, Group, Ordinate, PairingCurve, Sign};
use pairingd_proto::v1::{self as api, Groth16Format, Groth16Proof, KzgOpening, KzgSetup, verify_kzg_request::Setup};

use super::{Job, task};
use crate::client::Call;
use crate::peers::{Peer, Task};
use crate::points::{Measured, Progression, all_compressed, compressed, multiple, random_scalars, scalar_bytes, sums};

type Fr = <Bn254 as PairingCurve>::Scalar;

/// A key whose logarithms are known. It stays for the whole run, as a deployed one does.
struct Key {
    /// α, β, γ, δ, and the three points for the inputs.
    logarithms: [Fr; 7],
    file: Bytes,
}

static KEY: LazyLock<Key> = LazyLock::new(|| {
    let logarithms @ [alpha, beta, gamma, delta, k0, k1, k2] = std::array::from_fn(|_| random_scalars(1)[0]);
    let engine = Bn254::SCALAR();
    let g1 = |factor| compressed(&multiple(&*engine.g1, bn254::G1::GENERATOR, factor), Peer::Gnark);
    let g2 = |factor| compressed(&multiple(&*engine.g2, bn254::G2::GENERATOR, factor), Peer::Gnark);
    let points = [g1(alpha), g1(beta), g2(beta), g2(gamma), g1(delta), g2(delta)].concat().into();
    // The file ends with two empty lists, for commitments.
    Key { logarithms, file: [points, length(3), g1(k0), g1(k1), g1(k2), length(0), length(0)].concat().into() }
});

/// In gnark's files. The points and the first input are free, and ab = αβ + γ(k₀ + k₁x₁ + k₂x₂) + δc gives the second.
pub fn groth16(count: usize) -> Job {
    let [alpha, beta, gamma, delta, k0, k1, k2] = KEY.logarithms;
    let [over_gamma, over_k2] = [gamma, k2].map(|value| value.inverse().expect("a random scalar is not zero"));
    let [a, b, c] = std::array::from_fn(|_| Progression::random());
    let (points_a, points_b, points_c) = (a.g1::<Bn254>(count), b.g2::<Bn254>(count), c.g1::<Bn254>(count));
    let identity = Bytes::from([&[0x40][..], &[0; 31]].concat());
    let proof = |(i, x1): (usize, Fr)| {
        let [a, b, c] = [a, b, c].map(|logarithms| Fr::from(logarithms.at(i)));
        let x2 = ((a * b - alpha * beta - delta * c) * over_gamma - k0 - k1 * x1) * over_k2;
        let [a, c] = [&points_a[i], &points_c[i]].map(|point| compressed(point, Peer::Gnark));
        Groth16Proof {
            proof: [a, compressed(&points_b[i], Peer::Gnark), c, length(0), identity.clone()].concat().into(),
            public_inputs_file: [length(2), length(0), length(2), scalar_bytes(&x1), scalar_bytes(&x2)].concat().into(),
            public_inputs: Vec::new(),
        }
    };
    let items: Vec<_> = random_scalars(count).into_iter().enumerate().map(proof).collect();
    let (proofs, inputs) = items.iter().map(|item| (item.proof.clone(), item.public_inputs_file.clone())).unzip();
    let request = api::VerifyGroth16Request {
        curve: api::Curve::Bn254.into(),
        format: Groth16Format::Gnark.into(),
        verifying_key: KEY.file.clone(),
        items,
        ..Default::default()
    };
    let task = Task { curve: Curve::Bn254, ..task("groth16", vec![KEY.file.clone()], vec![proofs, inputs]) };
    Job::same_for_all(Call::VerifyGroth16(request), task)
}

fn length(value: u32) -> Bytes {
    value.to_be_bytes().to_vec().into()
}

// The abscissas of τG and τH in Ethereum's KZG ceremony. Both points have the larger ordinate.
const TAU_G1: <bls12_381::G1 as Group>::Field = Element::from_hex([
    "0d3eb50121139aa34db1d545093ac9374ab7bca2c0f3bf28e27c8dcd8fc7cb42d25926fc0c97b336e9f0fb35e5a04c81",
]);
const TAU_G2: <bls12_381::G2 as Group>::Field = Element::from_hex([
    "185cbfee53492714734429b7b38608e23926c911cceceac9a36851477ba4c60b087041de621000edc98edada20c1def2",
    "15bfd7dd8cdeb128843bc287230af38926187075cbfbefa81009a2ce615ac53d2914e5870cb452d2afaaab24f3499f72",
]);

/// Openings of a + bX. Its commitment is aG + bτG, and its proof at any point is bG.
pub fn kzg(count: usize) -> Job {
    type Fr = <Bls12_381 as PairingCurve>::Scalar;
    fn larger<G: Group>(x: G::Field) -> [Coordinates<G>; 1] {
        [Coordinates { x, y: Ordinate::Root(Sign::Larger(true)) }]
    }
    let engine = Bls12_381::SCALAR();
    let tau_g1 = engine.g1.validate(&larger(TAU_G1))[0].expect("a point of G1");
    let tau_g2 = engine.g2.validate(&larger(TAU_G2))[0].expect("a point of G2");
    let (a, b, z) = (Progression::random(), Progression::random(), random_scalars::<Fr>(count));
    let terms = a.g1::<Bls12_381>(count).into_iter().zip(b.times(&*engine.g1, tau_g1, count));
    let y = z.iter().enumerate().map(|(i, z)| Fr::from(a.at(i)) + Fr::from(b.at(i)) * z);
    let columns = vec![
        all_compressed(&sums(&*engine.g1, terms.map(<[_; 2]>::from)), Peer::CKzg),
        z.iter().map(scalar_bytes).collect(),
        y.map(|y| scalar_bytes(&y)).collect(),
        all_compressed(&b.g1::<Bls12_381>(count), Peer::CKzg),
    ];
    let opening = |i: usize| {
        let [commitment, z, y, proof] = std::array::from_fn(|column| columns[column][i].clone());
        KzgOpening { commitment, z, y, proof }
    };
    let request = api::VerifyKzgRequest {
        curve: api::Curve::Bls12381.into(),
        encoding: 0,
        setup: Some(Setup::KnownSetup(KzgSetup::Ethereum.into())),
        items: (0..count).map(opening).collect(),
    };
    let mut shared = all_compressed(&[bls12_381::G1::GENERATOR], Peer::CKzg);
    shared.extend(all_compressed(&[bls12_381::G2::GENERATOR, tau_g2], Peer::CKzg));
    Job::same_for_all(Call::VerifyKzg(request), task("kzg", shared, columns))
}
