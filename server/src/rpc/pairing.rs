//! `PairingService`.

use pairingd_core::Pair;
use pairingd_proto::v1::{self, pairing_service_server::SERVICE_NAME as PAIRING};

use super::{Api, Table, batch::Setup, fields};
use crate::{
    access::Action,
    refusal::Refusal,
    transport::{Call, Footprint, Reply},
};

/// The longest: on BN curves it is 384.
const GT_BYTES: usize = 576;

pub fn register(table: &mut Table) -> anyhow::Result<()> {
    let points = &[("items.pairs", 2)];
    table.add(
        (PAIRING, "CheckPairings"),
        Action::Public,
        Some(Footprint { points, answer_bytes: 0 }),
        check_pairings,
    )?;
    table.add(
        (PAIRING, "ComputePairings"),
        Action::Public,
        Some(Footprint { points, answer_bytes: GT_BYTES }),
        compute_pairings,
    )
}

fn check_pairings(api: &Api, call: &Call, request: v1::CheckPairingsRequest) -> Result<Reply, Refusal> {
    let (curve, encoding) = fields::curve_and_encoding(request.curve(), request.encoding())?;
    let work = (Setup::Points(curve, encoding), api.engines.check_pairings(curve, encoding)?);
    Ok(api.batch(call, work, request.items.into_iter().map(pairs), |verdicts| v1::CheckPairingsResponse { verdicts }))
}

fn compute_pairings(api: &Api, call: &Call, request: v1::ComputePairingsRequest) -> Result<Reply, Refusal> {
    let (curve, encoding) = fields::curve_and_encoding(request.curve(), request.encoding())?;
    let work = (Setup::Points(curve, encoding), api.engines.compute_pairings(curve, encoding)?);
    Ok(api.batch(call, work, request.items.into_iter().map(pairs), |results| v1::ComputePairingsResponse { results }))
}

fn pairs(v1::PairingProduct { pairs }: v1::PairingProduct) -> Vec<Pair> {
    pairs.into_iter().map(|v1::Pair { g1, g2, negate }| Pair { g1, g2, negate }).collect()
}
