//! Bounds the records of calls that got nothing. Anyone can cause those, and a log that they filled
//! would stop all use of keys.

use std::{collections::HashMap, mem, sync::Arc, time::Instant};

use crate::{access::rate::Bucket, config::Rate};

const RATE: Rate = Rate { items_per_second: 10.0, burst_items: 200 };
/// Further ones share the bucket of anonymous callers.
const MAX_PRINCIPALS: usize = 1024;

#[derive(Default)]
pub struct Quota {
    buckets: HashMap<Option<Arc<str>>, Bucket>,
    skipped: u64,
}

impl Quota {
    /// Whether this refusal gets a record of its own. If not, it is counted.
    pub fn allows(&mut self, principal: &Option<Arc<str>>) -> bool {
        let has_room = self.buckets.len() < MAX_PRINCIPALS || self.buckets.contains_key(principal);
        let (owner, now) = (principal.clone().filter(|_| has_room), Instant::now());
        let is_allowed = self.buckets.entry(owner).or_insert_with(|| Bucket::full(RATE, now)).take(1, now).is_ok();
        self.skipped += u64::from(!is_allowed);
        is_allowed
    }

    pub fn take_skipped(&mut self) -> u64 {
        mem::take(&mut self.skipped)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn principals_past_the_limit_share_a_bucket_and_the_others_keep_theirs() {
        let (mut quota, name) = (Quota::default(), |number: usize| Some(number.to_string().into()));
        (0..MAX_PRINCIPALS + 10).for_each(|number| assert!(quota.allows(&name(number))));
        assert_eq!(quota.buckets.len(), MAX_PRINCIPALS + 1);
        while quota.allows(&name(0)) {}
        assert!(quota.allows(&name(1)));
        assert_eq!((quota.take_skipped(), quota.take_skipped()), (1, 0));
    }
}
