//! The operations that check proofs.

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
        if let Some(prepared) = self.contexts.keys.prepared(&key.digest()) {
            return on_curve!(self.contexts, prepared.curve, |context| groth16::from_cache(context, key, &prepared));
        }
        let file = key.read()?;
        on_curve!(self.contexts, file.curve, |context| Ok(groth16::from_file(context, key, file)))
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
