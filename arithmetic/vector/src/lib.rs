//! Arithmetic on eight elements at once, written once for every curve and every kind of lane.
//!
//! Nothing here branches on a lane's value or uses one as an address: comparisons give masks.
//! That makes the code constant time, and lets one run on intervals speak for every input.
//! `docs/arithmetic.md` explains the representation and what keeps it fast.

#![deny(unsafe_code)]

pub mod engine;
pub mod field;
pub mod group;
pub mod lanes;
pub mod pairing;

use pairingd_curves::curve::{
    bls12_377::Bls12_377, bls12_381::Bls12_381, bn254::Bn254, bw6_761::Bw6_761, fp254bnb::Fp254Bnb,
};
use pairingd_curves::engine::Engine;

#[derive(Clone, Copy)]
pub enum Kind {
    Ifma,
    #[cfg(feature = "emulation")]
    Emulated,
}

pub fn cpu_has_ifma() -> bool {
    bls12_381(Kind::Ifma).is_some()
}

struct Make;
impl lanes::LanesUser for Make {
    type Output = Engine<Bls12_381>;
    fn run<L: lanes::Lanes>(self) -> Self::Output {
        engine::bls12_381::<L>()
    }
}

#[inline(never)]
pub fn bls12_381(kind: Kind) -> Option<Engine<Bls12_381>> {
    match kind {
        Kind::Ifma => lanes::with_ifma(Make),
        #[cfg(feature = "emulation")]
        Kind::Emulated => Some(engine::bls12_381::<lanes::Emulated>()),
    }
}

pub fn bn254(_: Kind) -> Option<Engine<Bn254>> {
    None
}

pub fn bls12_377(_: Kind) -> Option<Engine<Bls12_377>> {
    None
}

pub fn bw6_761(_: Kind) -> Option<Engine<Bw6_761>> {
    None
}

pub fn fp254bnb(_: Kind) -> Option<Engine<Fp254Bnb>> {
    None
}
