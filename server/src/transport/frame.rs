//! gRPC's framing of a unary call: a flag, a length, one message, and trailers after a response.

use std::{
    convert::Infallible,
    pin::Pin,
    task::{Context, Poll},
};

use bytes::{Buf, BufMut, Bytes};
use http::{HeaderMap, HeaderName, HeaderValue, Response, header::CONTENT_TYPE};
use http_body_util::BodyExt;
use hyper::body::{self, Incoming};
use prost::Message;
use tonic::body::Body;

use super::{memory::Reservation, past_limit, unreadable, wiped::Wiped};
use crate::refusal::{Reason, Refusal};

const PREFIX_BYTES: usize = 5;

/// Reads the one message of a request. Memory is reserved as bytes arrive, so that announcing a
/// large message and sending none of it takes nothing from other callers.
pub async fn read_message(mut body: Incoming, max_bytes: usize, memory: &mut Reservation) -> Result<Bytes, Refusal> {
    let (mut prefix, mut prefix_filled) = ([0; PREFIX_BYTES], 0);
    let mut message = Wiped::default();
    while let Some(frame) = body.frame().await {
        let frame = frame.map_err(|_| Refusal::new(Reason::Cancelled, "the request broke off"))?;
        let Ok(mut data) = frame.into_data() else { continue };

        let count = data.len().min(PREFIX_BYTES - prefix_filled);
        data.copy_to_slice(&mut prefix[prefix_filled..][..count]);
        prefix_filled += count;
        if prefix_filled < PREFIX_BYTES {
            continue;
        }
        let (length, needed) = (announced_length(prefix, max_bytes)?, message.as_ref().len() + data.len());
        if needed > length {
            return Err(unreadable("the call has more than one request message"));
        }
        if needed > message.capacity() {
            let capacity = (4 * needed).min(length);
            memory.grow(capacity - message.capacity())?;
            message.grow_to(capacity);
        }
        message.room().put(data);
    }
    if prefix_filled < PREFIX_BYTES || message.as_ref().len() < announced_length(prefix, max_bytes)? {
        return Err(unreadable("the request ended before its message did"));
    }
    Ok(Bytes::from_owner(message))
}

fn announced_length([flag, length @ ..]: [u8; PREFIX_BYTES], max_bytes: usize) -> Result<usize, Refusal> {
    let length = u32::from_be_bytes(length) as usize;
    match flag {
        0 if length <= max_bytes => Ok(length),
        0 => Err(past_limit(format!("the request has {length} bytes"), "limits.max_request_bytes", max_bytes)),
        1 => Err(Refusal::new(Reason::Unimplemented, "compressed requests are not served; turn compression off")),
        _ => Err(unreadable("the request does not start with a gRPC frame")),
    }
}

pub fn check_response_size(bytes: usize, max_bytes: usize) -> Result<(), Refusal> {
    if bytes > max_bytes {
        let message = format!("the response would have {bytes} bytes; send fewer items in one call");
        return Err(past_limit(message, "limits.max_response_bytes", max_bytes));
    }
    Ok(())
}

/// A response message behind its prefix.
pub struct Frame {
    bytes: Wiped,
    /// For the metrics of a call whose curve came to light only during its work.
    pub curve: Option<&'static str>,
}

impl Frame {
    pub fn encode(message: &impl Message, max_bytes: usize) -> Result<Self, Refusal> {
        let length = message.encoded_len();
        check_response_size(length, max_bytes)?;
        let mut frame = Wiped::with_capacity(PREFIX_BYTES + length);
        frame.room().put_u8(0);
        frame.room().put_u32(u32::try_from(length).map_err(|_| Refusal::internal())?);
        message.encode(frame.room()).map_err(|_| Refusal::internal())?;
        Ok(Self { bytes: frame, curve: None })
    }

    pub(super) fn size(&self) -> usize {
        self.bytes.as_ref().len()
    }

    /// `guards` are dropped when HTTP/2 has written the last byte or given up, which for a client
    /// that reads slowly is long after the body has been taken.
    pub(super) fn into_response(self, guards: impl Send + 'static) -> Response<Body> {
        let message = Bytes::from_owner(Guarded { frame: self, _guards: guards });
        let mut response = Response::new(Body::new(Success { message: Some(message) }));
        response.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static("application/grpc"));
        response
    }
}

struct Guarded<G> {
    frame: Frame,
    _guards: G,
}

impl<G> AsRef<[u8]> for Guarded<G> {
    fn as_ref(&self) -> &[u8] {
        self.frame.bytes.as_ref()
    }
}

/// The message, then trailers that say OK. Trailers end a body, so it is not polled after them.
struct Success {
    message: Option<Bytes>,
}

impl body::Body for Success {
    type Data = Bytes;
    type Error = Infallible;

    fn poll_frame(mut self: Pin<&mut Self>, _: &mut Context) -> Poll<Option<Result<body::Frame<Bytes>, Infallible>>> {
        let trailers =
            || HeaderMap::from_iter([(HeaderName::from_static("grpc-status"), HeaderValue::from_static("0"))]);
        let frame = self.message.take().map_or_else(|| body::Frame::trailers(trailers()), body::Frame::data);
        Poll::Ready(Some(Ok(frame)))
    }
}
