//! The choice of arithmetic.

pub mod adaptive;
mod break_evens;
mod self_test;

use pairingd_curves::curve::PairingCurve;
use pairingd_curves::engine::Engine;
use pairingd_vector::Kind;

use crate::setup::SetupError;

/// The arithmetic that does the work. All give the same answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Backend {
    /// Eight elements at a time with AVX-512 IFMA, and the scalar engine for work too small to gain from that.
    Avx512Ifma,
    /// blst on BLS12-381, and arkworks on the other curves.
    Scalar,
    /// The vector code on plain integers, with its bounds asserted. Slow, and for tests only.
    #[cfg(feature = "emulation")]
    Emulated,
}

impl Backend {
    /// The fastest that this CPU runs.
    pub fn detect() -> Self {
        if pairingd_vector::cpu_has_ifma() { Self::Avx512Ifma } else { Self::Scalar }
    }

    /// `avx512-ifma` or `scalar`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Avx512Ifma => "avx512-ifma",
            Self::Scalar => "scalar",
            #[cfg(feature = "emulation")]
            Self::Emulated => "emulated",
        }
    }

    /// Each engine is tested alone, since the choice between two could pass one by.
    pub(crate) fn engine<C: PairingCurve>(
        self,
        scalar: fn() -> Engine<C>,
        vector: fn(Kind) -> Option<Engine<C>>,
    ) -> Result<Engine<C>, SetupError> {
        let vector = |kind| self.tested(vector(kind).ok_or(SetupError::UnsupportedCpu)?);
        match self {
            Self::Avx512Ifma => Ok(adaptive::engine(vector(Kind::Ifma)?, Self::Scalar.tested(scalar())?)),
            Self::Scalar => self.tested(scalar()),
            #[cfg(feature = "emulation")]
            Self::Emulated => vector(Kind::Emulated),
        }
    }

    fn tested<C: PairingCurve>(self, engine: Engine<C>) -> Result<Engine<C>, SetupError> {
        if self_test::passes(&engine) { Ok(engine) } else { Err(SetupError::SelfTestFailed(self.name())) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use pairingd_curves::curve::bls12_381::{G1, G2};
    use pairingd_curves::curve::{Coordinates, Group, Ordinate, PointPair, Sign};
    use pairingd_curves::secret::{Secret, WIPED_STACK_BYTES};

    /// Work that went deeper would overflow this thread's stack, and end the test run.
    #[test]
    fn the_deepest_work_on_secrets_stays_within_the_wiped_stack() {
        let engine = Backend::detect().engine(pairingd_scalar::bls12_381, pairingd_vector::bls12_381).unwrap();
        // Few elements and many take different paths.
        let work = move || {
            let secret = Secret::random::<G1>();
            for count in [1, 2, 9, 12] {
                let g1 = engine.g1.mul_secrets(&vec![(&secret, G1::GENERATOR); count])[0];
                let g2 = engine.g2.mul_secrets(&vec![(&secret, G2::GENERATOR); count])[0];
                let claim = Coordinates { x: g1.x, y: Ordinate::Root(Sign::Larger(true)) };
                assert!(engine.g1.validate(&vec![claim; count])[0].is_ok());
                let pairings =
                    |pair| engine.pairing.final_exps(&engine.pairing.miller_loops(&vec![&[pair][..]; count]));
                assert_eq!(
                    pairings(PointPair { g1, g2: G2::GENERATOR }),
                    pairings(PointPair { g1: G1::GENERATOR, g2 })
                );
            }
        };
        std::thread::Builder::new().stack_size(WIPED_STACK_BYTES).spawn(work).unwrap().join().unwrap();
    }
}
