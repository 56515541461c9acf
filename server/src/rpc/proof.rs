//! `ProofService`.

use std::time::Duration;

use pairingd_core::{
    self as core, CommitmentHash, Curve, Groth16Format, Groth16Key, Groth16Proof, KzgOpening, SetupError, Verdict,
    unstable::{self, Groth16Verifier, OpenedKey, Preparation, Stepwise},
};
use pairingd_proto::v1::{self, proof_service_server::SERVICE_NAME as PROOF, verify_kzg_request};

use super::{
    Api, Table,
    batch::Setup,
    fields::{self, bad_field},
    validation::VALIDATION,
};
use crate::{
    method::{Call, Footprint, Reply},
    policy::Action,
    refusal::Refusal,
    schedule::{Operation, Step},
};

/// Half the memory that an IC point takes at most while its key is validated, as read and decoded.
const IC_POINT_BYTES: usize = 256;
/// Half the memory of a public input that has been read, with its share of a piece.
const INPUT_BYTES: usize = 40;
/// `[0,0],`
const SHORTEST_IC_POINT: usize = 6;

pub fn register(table: &mut Table) -> anyhow::Result<()> {
    let footprint = |points| Some(Footprint { points, answer_bytes: 0 });
    table.add((PROOF, "VerifyGroth16"), Action::Public, footprint(&[("items", 3)]), verify_groth16)?;
    table.add((PROOF, "VerifyKzg"), Action::Public, footprint(&[("items", 2)]), verify_kzg)
}

fn verify_groth16(api: &Api, call: &Call, request: v1::VerifyGroth16Request) -> Result<Reply, Refusal> {
    let key = groth16_key(&request)?;
    if let Some(opened) = api.engines.cached_groth16_key(&key) {
        return verify_under(api, call, request, key, opened?);
    }
    // Memory is reserved now, so for as many inputs as the files have room for.
    let inputs = (request.verifying_key.len() / SHORTEST_IC_POINT).min(Groth16Key::MAX_INPUTS);
    let all_inputs = most_inputs(&request, inputs).min(api.limits.max_points);
    let (curve, entries) = (fields::curve(request.curve()).ok(), request.items.len() + all_inputs);
    let unread = key.clone();
    let reading =
        api.queue(call, api.engines.cost_of_reading(&key), Box::new(move |engines| engines.read_groth16_key(&unread)))?;
    let go_on = move |api: &Api, call: &Call, opened| verify_under(api, call, request, key, opened);
    let answer_bytes = inputs * IC_POINT_BYTES + all_inputs * INPUT_BYTES;
    Ok(Reply { answer_bytes, ..api.once_valid(call, curve, reading, entries, go_on) })
}

/// How many inputs can be read from all the items, under a key that takes up to `inputs`.
fn most_inputs(request: &v1::VerifyGroth16Request, inputs: usize) -> usize {
    request.items.iter().map(|item| inputs.min(item.public_inputs.len() + item.public_inputs_file.len() / 2)).sum()
}

fn verify_under(
    api: &Api,
    call: &Call,
    request: v1::VerifyGroth16Request,
    key: Groth16Key,
    OpenedKey { curve, inputs, verifier, .. }: OpenedKey,
) -> Result<Reply, Refusal> {
    // The scan has counted the inputs in lists, but cannot see those in files.
    let (count, limit) = (request.items.len(), api.limits.max_points);
    if count.saturating_mul(inputs) > limit {
        let message = format!("the request has {count} proofs of {inputs} public inputs each");
        return Err(Refusal::past_limit(message, "limits.max_points", limit));
    }
    let all_inputs = most_inputs(&request, inputs);
    let submit = move |api: &Api, call: &Call, operation| {
        let items = request.items.into_iter().map(|v1::Groth16Proof { proof, public_inputs_file, public_inputs }| {
            Groth16Proof { proof, public_inputs_file, public_inputs }
        });
        let work = (Setup::Groth16(curve, key), operation);
        Ok::<_, Refusal>(api.batch(call, work, items, |verdicts| v1::VerifyGroth16Response { verdicts }))
    };
    match verifier {
        Groth16Verifier::Ready(operation) => {
            Ok(Reply { answer_bytes: all_inputs * INPUT_BYTES, ..submit(api, call, operation)? })
        }
        Groth16Verifier::Pending(validation) => {
            let pending = call.caller.submit(ValidateKey, [validation], call.deadline)?;
            Ok(api.once_valid(call, Some(curve), pending, count + all_inputs, submit))
        }
    }
}

fn groth16_key(request: &v1::VerifyGroth16Request) -> Result<Groth16Key, Refusal> {
    let format = match request.format() {
        v1::Groth16Format::Snarkjs => Groth16Format::Snarkjs,
        v1::Groth16Format::Gnark => Groth16Format::Gnark,
        v1::Groth16Format::Arkworks => Groth16Format::Arkworks,
        v1::Groth16Format::Unspecified => return Err(bad_field("format is not set; try GROTH16_FORMAT_SNARKJS")),
    };
    let curve =
        Some(request.curve()).filter(|&curve| curve != v1::Curve::Unspecified).map(fields::curve).transpose()?;
    let key = Groth16Key::new(format, curve, request.verifying_key.clone());
    let key = if request.allow_forgeable_key { key.allowing_forgery() } else { key };
    Ok(match request.commitment_hash() {
        v1::CommitmentHash::Unspecified => key,
        v1::CommitmentHash::Rfc9380 => key.with_commitment_hash(CommitmentHash::Rfc9380),
        v1::CommitmentHash::Sha256 => key.with_commitment_hash(CommitmentHash::Sha256),
        v1::CommitmentHash::Keccak256 => key.with_commitment_hash(CommitmentHash::Keccak256),
    })
}

fn verify_kzg(api: &Api, call: &Call, request: v1::VerifyKzgRequest) -> Result<Reply, Refusal> {
    let (curve, encoding) = fields::curve_and_encoding(request.curve(), request.encoding())?;
    let v1::VerifyKzgRequest { setup, items, .. } = request;
    let count = items.len();
    let submit = move |api: &Api, call: &Call, (tau_g2, operation)| {
        let items =
            items.into_iter().map(|v1::KzgOpening { commitment, z, y, proof }| KzgOpening { commitment, z, y, proof });
        let work = (Setup::Kzg(curve, encoding, tau_g2), operation);
        Ok(api.batch(call, work, items, |verdicts| v1::VerifyKzgResponse { verdicts }))
    };
    match setup {
        Some(verify_kzg_request::Setup::KnownSetup(known)) if known == v1::KzgSetup::Ethereum as i32 => {
            if curve != Curve::Bls12_381 {
                return Err(bad_field(format!("KZG_SETUP_ETHEREUM is on BLS12-381, not on {}", curve.name())));
            }
            submit(api, call, (None, api.engines.verify_ethereum_kzg(encoding)?))
        }
        Some(verify_kzg_request::Setup::TauG2(tau_g2)) => {
            let validation = api.validation(0, move |engines| {
                Ok((Some(tau_g2.clone()), engines.verify_kzg(curve, encoding, &tau_g2)?))
            })?;
            api.validate_then(call, (curve, validation), count, submit)
        }
        _ => Err(bad_field("neither known_setup nor tau_g2 is set; try KZG_SETUP_ETHEREUM")),
    }
}

/// Validates verifying keys on the workers, in pieces if they are large. Each is an operation of its
/// own, which travels with its units, so that all keys wait in one line.
#[derive(PartialEq)]
struct ValidateKey;

type Verifier = Result<core::Operation<Groth16Proof, Verdict>, SetupError>;
type KeyValidation = core::Operation<(), Verifier>;

impl Operation for ValidateKey {
    type Item = KeyValidation;
    type Unit = (KeyValidation, unstable::Unit<()>);
    type Part = (KeyValidation, unstable::Part<(), Verifier>);
    type Answer = Verifier;

    fn name(&self) -> &'static str {
        VALIDATION
    }

    fn split(&self, key: KeyValidation) -> Vec<Self::Unit> {
        key.split(()).into_iter().map(|unit| (key.clone(), unit)).collect()
    }

    fn cost(&self, (_, unit): &Self::Unit) -> Duration {
        unit.cost()
    }

    fn run(&self, units: &[&Self::Unit]) -> Vec<Self::Part> {
        units.iter().map(|(key, unit)| (key.clone(), key.run(&[unit]).remove(0))).collect()
    }

    fn join(&self, parts: Vec<Self::Part>) -> Step<Self::Unit, Verifier> {
        let key = parts[0].0.clone();
        match key.join(parts.into_iter().map(|(_, part)| part).collect()) {
            unstable::Step::Done(verifier) => Step::Done(verifier),
            unstable::Step::More(units) => Step::More(units.into_iter().map(|unit| (key.clone(), unit)).collect()),
        }
    }

    fn is_false(&self, _: &Verifier) -> bool {
        false
    }
}
