//! Whose work runs next, and how much of it. No threads and no clock: the time is an argument.
//!
//! Turns follow start-time fair queueing (Goyal, Vin and Cheng, SIGCOMM 1996). The caller who has
//! been served least chooses the kind of work, and the others fill the slice with theirs of that kind.

use std::{
    collections::{BTreeMap, BTreeSet},
    ops::Range,
    sync::Arc,
    time::Duration,
};

use tokio::time::Instant;

use super::{
    account::{Account, Line, Waiting},
    admission::{Applicant, Budget},
    pace::Paces,
    quiet::{Presence, Quiet},
    request::{Progress, Round, Ticket},
};
use crate::refusal::Refusal;

/// Long enough to spread the 0.7 ms that each slice pays, short enough that nobody minds waiting for one.
pub const SLICE: Duration = Duration::from_millis(20);
/// Work is spread over idle workers only down to this size.
const MIN_SLICE: Duration = Duration::from_millis(2);
/// A slice grows by up to this factor to take the last of the work, or to fill its last vector.
const STRETCH: f64 = 1.25;
const LANES: usize = 8;

pub type CallerId = u64;

pub struct Queue {
    accounts: BTreeMap<CallerId, Account>,
    next_caller: CallerId,
    /// The most that any caller had been served when its turn came. A caller who returns from
    /// idleness starts here, so that it is next, but has saved nothing up.
    clock: f64,
    paces: Paces,
    budget: Budget,
    quiet: Quiet,
    busy_workers: usize,
    closed: bool,
}

/// Units of one kind that a worker runs as one batch. Never empty.
pub struct Slice {
    pub portions: Vec<Portion>,
    pub started: Instant,
    pub estimate: Duration,
    pub pace: f64,
    units: usize,
    /// The estimate at which the slice is full.
    capacity: Duration,
    isolated: bool,
}

/// One request's share of a slice.
pub struct Portion {
    pub ticket: Arc<Ticket>,
    pub round: Arc<dyn Round>,
    pub units: Range<usize>,
    pub estimate: Duration,
}

impl Queue {
    pub fn new(workers: usize, max_queued_per_worker: Duration) -> Self {
        Self {
            accounts: BTreeMap::new(),
            next_caller: 0,
            clock: 0.0,
            paces: Paces::default(),
            budget: Budget { workers, max_queued_per_worker },
            quiet: Quiet::default(),
            busy_workers: 0,
            closed: false,
        }
    }

    pub fn open_account(&mut self) -> CallerId {
        self.next_caller += 1;
        self.accounts.insert(self.next_caller, Account::default());
        self.next_caller
    }

    pub fn close_account(&mut self, caller: CallerId) {
        self.accounts.remove(&caller);
    }

    pub fn close(&mut self) {
        self.closed = true;
        self.accounts.clear();
    }

    pub fn is_closed(&self) -> bool {
        self.closed
    }

    pub fn queued_seconds(&self) -> f64 {
        self.backlogs().fold(0.0, |total, backlog| total + backlog)
    }

    pub fn isolated_callers(&self, now: Instant) -> usize {
        self.accounts.values().filter(|account| account.is_isolated(now)).count()
    }

    pub fn admit(&mut self, waiting: Waiting, deadline: Option<Instant>, now: Instant) -> Result<Presence, Refusal> {
        let account =
            self.accounts.get(&waiting.ticket.caller).filter(|_| !self.closed).ok_or_else(Refusal::draining)?;
        let time_left = deadline.map(|deadline| deadline - now);
        if time_left == Some(Duration::ZERO) {
            return Err(Refusal::deadline_exceeded());
        }
        let pace = self.paces.get(waiting.round.operation(), account.is_isolated(now));
        let seconds = waiting.estimate.as_secs_f64() * pace;
        self.budget.check(&Applicant { account, waiting: &waiting, seconds, time_left }, self.backlogs())?;
        self.push(waiting, pace);
        Ok(self.quiet.enter(now))
    }

    /// Whether only one request is in the scheduler, and the server has been quiet.
    pub fn has_one_alone(&self, now: Instant) -> bool {
        self.quiet.has_one_alone(now)
    }

    pub fn has_work(&self) -> bool {
        self.accounts.values().any(Account::is_waiting)
    }

    pub fn withdraw(&mut self, ticket: &Ticket) -> Vec<Waiting> {
        self.accounts.get_mut(&ticket.caller).map(|account| account.withdraw(ticket)).unwrap_or_default()
    }

    /// The next slice, which must be given back to [`Self::finish`].
    pub fn take(&mut self, now: Instant) -> Option<Slice> {
        let mut turns: Vec<_> = self.accounts.values_mut().filter(|account| account.is_waiting()).collect();
        // Among equals the one with least to do goes first, as it delays the others least.
        turns.sort_by(|a, b| {
            a.served.total_cmp(&b.served).then_with(|| a.queued_seconds().total_cmp(&b.queued_seconds()))
        });
        let leader = turns.first_mut()?;
        let (kind, isolated) = (leader.lead()?, leader.is_isolated(now));
        if isolated {
            turns.truncate(1);
        } else {
            turns.retain(|account| !account.is_isolated(now));
        }

        let lines = turns.iter().flat_map(|account| &account.lines).filter(|line| line.batches_with(&*kind));
        let available = lines.map(Line::estimate).sum();
        let pace = self.paces.get(kind.operation(), isolated);
        let capacity = capacity(available, pace, self.budget.workers.saturating_sub(self.busy_workers));
        let mut slice =
            Slice { portions: Vec::new(), started: now, estimate: Duration::ZERO, pace, units: 0, capacity, isolated };
        for account in turns {
            let (served, units) = (account.served, slice.units);
            account.fill(&mut slice, &*kind);
            if slice.units > units {
                self.clock = self.clock.max(served);
            }
            if !slice.has_room() {
                break;
            }
        }
        self.busy_workers += 1;
        Some(slice)
    }

    /// Charges the callers of a slice for the time that it really took, and queues what its joins asked for.
    pub fn finish(&mut self, slice: &Slice, progress: Vec<Progress>, now: Instant) {
        self.busy_workers -= 1;
        let measured = now - slice.started;
        self.paces.learn(slice.operation(), slice.isolated, slice.estimate, measured);
        let real_pace = measured.div_duration_f64(slice.estimate.max(Duration::from_nanos(1)));
        let mut suspected = BTreeSet::new();
        for (Portion { ticket, estimate, .. }, progress) in slice.portions.iter().zip(progress) {
            let Some(account) = self.accounts.get_mut(&ticket.caller) else { continue };
            account.served += estimate.as_secs_f64() * (real_pace - slice.pace);
            if progress.had_false_item && suspected.insert(ticket.caller) {
                account.suspect(now);
            }
            if let Some(round) = progress.next_round.filter(|_| !ticket.is_abandoned()) {
                self.push(Waiting::new(ticket.clone(), round), slice.pace);
            }
        }
    }

    fn backlogs(&self) -> impl Iterator<Item = f64> + Clone {
        self.accounts.values().filter(|account| account.is_waiting()).map(Account::queued_seconds)
    }

    fn push(&mut self, waiting: Waiting, pace: f64) {
        let Some(account) = self.accounts.get_mut(&waiting.ticket.caller) else { return };
        if !account.is_waiting() {
            account.served = account.served.max(self.clock);
        }
        account.push(waiting, pace);
    }
}

/// How much of the `available` estimate one of the free workers should take.
fn capacity(available: Duration, pace: f64, free_workers: usize) -> Duration {
    let even_share = available / free_workers.max(1) as u32;
    let capacity = even_share.clamp(MIN_SLICE.div_f64(pace), SLICE.div_f64(pace));
    let stretched = capacity.mul_f64(STRETCH);
    if available <= stretched { stretched } else { capacity }
}

impl Slice {
    pub fn operation(&self) -> &'static str {
        self.portions[0].round.operation()
    }

    pub fn has_room(&self) -> bool {
        let has_empty_lanes = self.units > LANES && !self.units.is_multiple_of(LANES);
        self.estimate < self.capacity || (has_empty_lanes && self.estimate < self.capacity.mul_f64(STRETCH))
    }

    pub fn count_unit(&mut self, cost: Duration) {
        self.units += 1;
        self.estimate += cost;
    }
}
