//! One call: admit it, read it, measure it, decode it, wait for its work, and frame the answer.

use std::sync::Arc;

use http::{HeaderMap, Request, Response};
use hyper::body::Incoming;
use tokio::time::{Instant, timeout_at};
use tonic::body::Body;

use super::{
    Transport, denied,
    memory::{CALL_BYTES, Reservation},
    peer::Peer,
    request::read_message,
    response::respond,
    scan::{Counts, scan},
    timeout,
};
use crate::{
    access::{Denied, Pass},
    method::{ANSWER_FRAMING_BYTES, Call, Method, check_response_size, offload},
    refusal::Refusal,
    schedule::Caller,
    telemetry::CallRecord,
};

/// A request up to this size is scanned and decoded in a few tens of microseconds.
const INLINE_BYTES: usize = 16 << 10;
/// An item's memory beside its bytes: its decoded form, its unit, and an error's text for an answer.
pub const ITEM_BYTES: usize = 512;
/// The same for each entry of a list inside an item.
pub const ENTRY_BYTES: usize = 64;

pub async fn answer(
    transport: &Transport,
    peer: &Peer,
    method: &Arc<Method>,
    request: Request<Incoming>,
) -> Result<Response<Body>, Refusal> {
    let mut record = CallRecord::start(&transport.metrics, method.name, &method.full_name, request.headers());
    let answer = work(transport, peer, method, request, &mut record).await;
    record.finish(answer.as_ref().err().map(|refusal| refusal.reason));
    answer
}

async fn work(
    transport: &Transport,
    peer: &Peer,
    method: &Arc<Method>,
    request: Request<Incoming>,
    record: &mut CallRecord<'_>,
) -> Result<Response<Body>, Refusal> {
    if !transport.takes_calls() {
        return Err(Refusal::draining());
    }
    let in_progress = peer.begin_call();
    let limits = transport.limits;
    let deadline = timeout::deadline(request.headers())?;
    record.deadline = deadline;

    let (headers, body) = {
        let (head, body) = request.into_parts();
        (head.headers, body)
    };
    let (pass, caller, mut memory) = match admit(transport, peer, method, headers).await? {
        Ok(admitted) => admitted,
        Err(denial) => {
            record.fail_with(denial.refusal.reason);
            return Err(Box::pin(denied::refuse(transport, peer, method, *denial, body)).await);
        }
    };

    let read_by = Instant::now() + limits.max_read;
    let reading = read_message(body, limits.max_request_bytes, &mut memory);
    let message = match deadline {
        Some(deadline) if deadline < read_by => {
            timeout_at(deadline, reading).await.map_err(|_| Refusal::deadline_exceeded())
        }
        _ => timeout_at(read_by, reading).await.map_err(|_| Refusal::slow_sender(limits.max_read)),
    }??;

    let call = Call { operation: method.name, pass, caller, deadline, max_response_bytes: limits.max_response_bytes };
    let method = method.clone();
    // The reservation travels with the message, which outlives this future if the caller hangs up.
    let (items, reply, mut memory) = offload(message.len() > INLINE_BYTES, move || {
        let Counts { items, entries, .. } = scan(&message, &method.shape, &limits)?;
        let response_bytes = items * (method.answer_bytes + ANSWER_FRAMING_BYTES);
        check_response_size(response_bytes, limits.max_response_bytes)?;
        // The answers exist twice for a moment: as values and encoded.
        let reserved = memory.grow(items * ITEM_BYTES + entries * ENTRY_BYTES + 2 * response_bytes);
        Ok((items, reserved.and_then(|()| (method.start)(&call, message)), memory))
    })
    .await?;
    record.items = items;
    let reply = reply?;
    record.curve = reply.curve;
    memory.grow(2 * reply.answer_bytes)?;

    let frame = reply.frame.await?;
    record.curve = record.curve.or(frame.curve);
    memory.shrink_to(CALL_BYTES + frame.size());
    Ok(respond(frame, (memory, in_progress, peer.begin_sending())))
}

/// Checks the credentials, and charges the call to whom they name. The outer error is overload.
async fn admit(
    transport: &Transport,
    peer: &Peer,
    method: &Method,
    headers: HeaderMap,
) -> Result<Result<(Arc<Pass>, Arc<Caller>, Reservation), Box<Denied>>, Refusal> {
    let pass = match transport.gate.admit(method.action, &peer.remote, &headers) {
        Ok(pass) => pass,
        Err(denial) => return Ok(Err(denial)),
    };
    let seat = pass.who.principal.as_ref().map_or_else(|| peer.seat.clone(), |principal| transport.seats.of(principal));
    let memory = seat.memory.reserve(CALL_BYTES)?;
    Ok(pass.with_user(&headers).await.map(|pass| (Arc::new(pass), seat.caller, memory)))
}
