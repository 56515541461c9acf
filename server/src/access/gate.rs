//! The first check of every call but health, made before its body is read.

use std::sync::Arc;

use http::{HeaderMap, HeaderValue};
use parking_lot::RwLock;
use tokio_rustls::TlsAcceptor;

use super::{
    Pass, Remote, Rules, Who,
    audit::{AuditLog, Receipt, Record},
    issuer::verify_user,
};
use crate::{
    policy::Action,
    refusal::{Reason, Refusal},
    telemetry::Metrics,
};

pub struct Gate {
    rules: RwLock<Arc<Rules>>,
    /// `None` without a keyring.
    audit: Option<AuditLog>,
    metrics: Arc<Metrics>,
}

/// A call that is not admitted, with as much as was learnt of its caller.
pub struct Denied {
    pub who: Who,
    pub refusal: Refusal,
}

impl Gate {
    pub fn new(rules: Arc<Rules>, audit: Option<AuditLog>, metrics: Arc<Metrics>) -> Arc<Self> {
        let gate = Self { rules: RwLock::new(rules.clone()), audit, metrics };
        gate.enforce(rules);
        Arc::new(gate)
    }

    /// From the next call on. Must run inside Tokio's runtime.
    pub(super) fn enforce(&self, rules: Arc<Rules>) {
        rules.issuers.iter().for_each(|issuer| issuer.start_fetching(&self.metrics));
        let tls = rules.tls.as_ref();
        let (server, client_ca) = (tls.and_then(|tls| tls.server_expiry), tls.and_then(|tls| tls.client_ca_expiry));
        self.metrics.set_certificate_expiry(server, client_ca);
        *self.rules.write() = rules;
    }

    /// `None` on a server that speaks plaintext.
    pub fn acceptor(&self) -> Option<TlsAcceptor> {
        self.rules.read().tls.as_ref().map(|tls| tls.acceptor.clone())
    }

    pub fn admit(&self, action: Action, remote: &Remote, headers: &HeaderMap) -> Result<Pass, Box<Denied>> {
        let rules = self.rules.read().clone();
        let mut who = Who { address: remote.address, principal: None, user: None };
        match identify(&mut who, &rules, action, remote, headers) {
            Ok(()) => Ok(Pass { who, action, rules }),
            Err(refusal) => Err(Box::new(Denied { who, refusal })),
        }
    }

    /// Starts to write the record. The call must not be answered before the receipt says so.
    pub fn audit(&self, record: &Record) -> Receipt {
        self.audit.as_ref().map_or_else(Receipt::not_needed, |log| log.append(record))
    }
}

impl Pass {
    /// Adds the user whose token the call carries. This may wait for the issuer, so it is a step of
    /// its own, taken once the call is charged to its principal.
    pub async fn with_user(mut self, headers: &HeaderMap) -> Result<Self, Box<Denied>> {
        if !self.action.uses_key() || self.rules.grants.is_none() {
            return Ok(self);
        }
        let user = match only(headers, "x-user-token", Reason::BadUserToken) {
            // Boxed, so that its size is not paid for by every call.
            Ok(Some(token)) => Box::pin(verify_user(&self.rules.issuers, token.as_bytes())).await.map(Some),
            other => other.map(|_| None),
        };
        match user {
            Ok(user) => self.who.user = user,
            Err(refusal) => return Err(Box::new(Denied { who: self.who, refusal })),
        }
        Ok(self)
    }
}

/// A bad credential is a refusal, and never falls back to a weaker one.
fn identify(who: &mut Who, rules: &Rules, action: Action, remote: &Remote, headers: &HeaderMap) -> Result<(), Refusal> {
    who.principal = remote.principal(rules.tls.as_ref())?;
    // A server with no use for a header ignores it: a mesh may be passing on its own.
    let takes_tokens = rules.grants.is_some() || !rules.tokens.is_empty();
    if takes_tokens && let Some(authorization) = only(headers, "authorization", Reason::BadToken)? {
        who.principal = Some(rules.tokens.principal(authorization)?);
    }
    let Some(grants) = &rules.grants else { return Ok(()) };
    if !grants.iter().any(|grant| grant.gives(who.name(), action)) {
        return Err(match action {
            Action::Describe => who.lacks("a grant"),
            _ => who.lacks(&format!("a grant of {:?}", action.name())),
        });
    }
    Ok(())
}

/// Of two values, a proxy might have checked one and this server the other.
fn only<'a>(headers: &'a HeaderMap, name: &str, reason: Reason) -> Result<Option<&'a HeaderValue>, Refusal> {
    let mut values = headers.get_all(name).iter();
    match (values.next(), values.next()) {
        (value, None) => Ok(value),
        _ => Err(Refusal::new(reason, format!("the call has more than one {name} header"))),
    }
}
