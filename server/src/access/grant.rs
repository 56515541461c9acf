//! A grant in force: its settings, and what each of its principals has left of its rate.

use std::{collections::HashMap, time::Instant};

use parking_lot::Mutex;

use super::{
    rate::{Bucket, Shortfall},
    user::User,
};
use crate::{
    config::GrantConfig,
    policy::Action,
    refusal::{Reason, Refusal},
};

pub struct Grant {
    pub config: GrantConfig,
    /// By principal. Empty without a rate.
    buckets: HashMap<String, Mutex<Bucket>>,
}

/// Why a grant that names the principal, the action and the key does not apply. A later one is
/// closer to applying.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub enum Unmet {
    User,
    Sealing,
    Binding,
}

impl Grant {
    pub fn new(config: GrantConfig) -> Self {
        let bucket = |principal: &String| Some((principal.clone(), Bucket::full(config.rate?, Instant::now()).into()));
        Self { buckets: config.principals.iter().filter_map(bucket).collect(), config }
    }

    pub fn gives(&self, principal: &str, action: Action) -> bool {
        self.config.principals.iter().any(|listed| listed == principal)
            && (action == Action::Describe || self.config.operations.contains(&action))
    }

    pub fn lists_key(&self, name: &str) -> bool {
        self.config.keys.iter().any(|listed| listed == name)
    }

    /// `recipient` is the key that results will be sealed to.
    pub fn check(&self, action: Action, user: Option<&User>, recipient: Option<&[u8]>) -> Result<(), Unmet> {
        let user = match self.config.issuers.as_slice() {
            [] => None,
            issuers => Some(user.filter(|user| issuers.contains(&user.issuer)).ok_or(Unmet::User)?),
        };
        if action == Action::Extract && self.config.require_sealed {
            let recipient = recipient.ok_or(Unmet::Sealing)?;
            if user.is_some_and(|user| !user.is_bound_to(recipient)) {
                return Err(Unmet::Binding);
            }
        }
        Ok(())
    }

    pub fn spend(&self, principal: &str, items: usize) -> Result<(), Refusal> {
        let (Some(rate), Some(bucket)) = (self.config.rate, self.buckets.get(principal)) else { return Ok(()) };
        bucket.lock().take(items, Instant::now()).map_err(|shortfall| match shortfall {
            Shortfall::Wait(delay) => Refusal::new(Reason::RateExceeded, "the grant's rate is spent")
                .limit("grants.items_per_second", rate.items_per_second)
                .retry_not_before(delay),
            Shortfall::Never => Refusal::new(Reason::RateExceeded, format!("{items} items are too many at once"))
                .limit("grants.burst_items", rate.burst_items),
        })
    }

    pub fn refund(&self, principal: &str, items: usize) {
        if let Some(bucket) = self.buckets.get(principal) {
            bucket.lock().add(items as f64);
        }
    }
}
