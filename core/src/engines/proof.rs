//! The operations that check proofs.

use std::time::Duration;

use super::{Engines, Setup};
use crate::answer::{SetupError, Verdict};
use crate::contexts::on_curve;
use crate::encoding::Encoding;
use crate::operation::Operation;
use crate::scheme::groth16::{self, Groth16Key, Groth16Proof, Groth16Verifier, OpenedKey};
use crate::scheme::kzg::{self, KzgOpening, VerifyKzg};
use pairingd_curves::curve::Curve;

impl Engines {
    /// Whether each Groth16 proof holds for its public inputs. Unless the key is in the cache, it is
    /// validated here, at the cost of a pairing and of a point for each input.
    pub fn verify_groth16(&self, key: &Groth16Key) -> Setup<Groth16Proof, Verdict> {
        match self.open_groth16_key(key)?.verifier {
            Groth16Verifier::Ready(operation) => Ok(operation),
            Groth16Verifier::Pending(validation) => validation.answer(vec![()]).remove(0),
        }
    }

    /// The first step of [`verify_groth16`](Self::verify_groth16), for schedulers. It does no curve
    /// arithmetic, and takes time in proportion to the key's file at most.
    pub fn open_groth16_key(&self, key: &Groth16Key) -> Result<OpenedKey, SetupError> {
        self.cached_groth16_key(key).unwrap_or_else(|| self.read_groth16_key(key))
    }

    /// The half of [`open_groth16_key`](Self::open_groth16_key) that takes no time: it looks in the cache.
    pub fn cached_groth16_key(&self, key: &Groth16Key) -> Option<Result<OpenedKey, SetupError>> {
        let prepared = self.contexts.keys.prepared(&key.digest())?;
        let open = || on_curve!(self.contexts, prepared.curve, |context| groth16::from_cache(context, key, &prepared));
        Some(open())
    }

    /// The other half, which takes [`Groth16Key::cost_of_reading`].
    pub fn read_groth16_key(&self, key: &Groth16Key) -> Result<OpenedKey, SetupError> {
        let file = key.read()?;
        on_curve!(self.contexts, file.curve, |context| Ok(groth16::from_file(context, key, file)))
    }

    /// An estimate of the time to validate that many points of G2 with no others to fill the lanes,
    /// as for a KZG setup or a list of commitments.
    pub fn cost_of_validating(&self, curve: Curve, points: usize) -> Result<Duration, SetupError> {
        on_curve!(self.contexts, curve, |context| {
            let lanes = points.next_multiple_of(context.engine.pairing.width());
            Ok(context.engine.g2.costs().validate.saturating_mul(lanes.try_into().unwrap_or(u32::MAX)))
        })
    }

    /// Whether each KZG opening holds under the setup whose secret times the generator of G2 is
    /// `tau_g2`. That point is validated here, at the cost of a public key.
    pub fn verify_kzg(&self, curve: Curve, encoding: Encoding, tau_g2: &[u8]) -> Setup<KzgOpening, Verdict> {
        if curve == Curve::Fp254Bnb {
            return Err(SetupError::NoProofsOnCurve(curve));
        }
        encoding.require_on(curve)?;
        on_curve!(self.contexts, curve, |context| Ok(Operation::new(VerifyKzg::decode(context, encoding, tau_g2)?)))
    }

    /// Likewise under the setup of EIP-4844, on BLS12-381.
    pub fn verify_ethereum_kzg(&self, encoding: Encoding) -> Setup<KzgOpening, Verdict> {
        encoding.require_on(Curve::Bls12_381)?;
        Ok(Operation::new(VerifyKzg::new(self.bls12_381.clone(), encoding, kzg::ETHEREUM)))
    }
}
