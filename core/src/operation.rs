//! Work in units that a scheduler can mix, spread over threads and drop, knowing no mathematics.

use std::any::Any;
use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use crate::answer::ItemError;
use crate::scheme::{Divisible, Scheme, Shared};

/// A piece has a multiple of this many terms, which fills two vectors, if so many fit.
const PIECE_GRAIN: usize = 16;
/// What [`Operation::answer`] runs at once: it amortizes the final exponentiation, and bounds memory.
const SLICE: Duration = Duration::from_millis(40);
/// What any unit costs to look at and to answer, even an empty one.
const HANDLING: Duration = Duration::from_micros(1);

/// One kind of work, with its parameters fixed. Items are answered together and judged apart: no
/// item changes another's answer.
///
/// [`answer`](Self::answer) does everything on the calling thread. A scheduler instead calls
/// [`split`](Self::split), [`run`](Self::run) and [`join`](Self::join). Operations made with equal
/// arguments are interchangeable; units and parts must not pass between others.
pub struct Operation<Item, Answer> {
    scheme: Arc<dyn Scheme<Item = Item, Answer = Answer>>,
    pieces: Option<Arc<dyn Pieces<Item, Answer>>>,
}

/// A whole item, or a share of a large one.
pub struct Unit<Item> {
    work: Work<Item>,
    cost: Duration,
}

/// The result of a [`Unit`].
pub struct Part<Item, Answer>(Progress<Item, Answer>);

/// What follows once all of an item's units have run.
pub enum Step<Item, Answer> {
    /// The item's answer.
    Done(Answer),
    /// These must be run and joined in their turn.
    More(Vec<Unit<Item>>),
}

enum Work<Item> {
    Whole(Item),
    Piece(Arc<Item>, Range<usize>, Arc<Shared>),
    Conclusion(Arc<Item>, Gathered),
}

enum Progress<Item, Answer> {
    Answered(Answer),
    Partial(Arc<Item>, Result<Partial, ItemError>),
}

impl<Item: 'static, Answer: 'static> Operation<Item, Answer> {
    pub(crate) fn new(scheme: impl Scheme<Item = Item, Answer = Answer>) -> Self {
        Self { scheme: Arc::new(scheme), pieces: None }
    }

    pub(crate) fn divisible(scheme: impl Divisible<Item = Item, Answer = Answer>) -> Self {
        let scheme = Arc::new(scheme);
        Self { scheme: scheme.clone(), pieces: Some(scheme) }
    }

    /// Answers the items, in order.
    pub fn answer(&self, items: Vec<Item>) -> Vec<Answer> {
        let mut answers = Vec::with_capacity(items.len());
        let (mut slice, mut cost) = (Vec::new(), Duration::ZERO);
        for units in items.into_iter().map(|item| self.split(item)) {
            cost += units.iter().map(Unit::cost).sum();
            slice.push(units);
            if cost >= SLICE {
                answers.extend(self.complete(&std::mem::take(&mut slice)));
                cost = Duration::ZERO;
            }
        }
        answers.extend(self.complete(&slice));
        answers
    }

    /// One unit, or several of some milliseconds each for a large item. Never none.
    pub fn split(&self, item: Item) -> Vec<Unit<Item>> {
        let Some(pieces) = self.pieces.as_ref().and_then(|pieces| pieces.cut(&item)) else {
            return vec![Unit::new(self.scheme.cost(&item), Work::Whole(item))];
        };
        let (item, shared) = (Arc::new(item), Arc::<Shared>::default());
        pieces
            .into_iter()
            .map(|(terms, cost)| Unit::new(cost, Work::Piece(item.clone(), terms, shared.clone())))
            .collect()
    }

    /// One part for each unit. The units may be of any items, and may be run more than once.
    pub fn run(&self, units: &[&Unit<Item>]) -> Vec<Part<Item, Answer>> {
        let (mut whole, mut gathered) = (Vec::new(), Vec::new());
        for unit in units {
            match &unit.work {
                Work::Whole(item) => whole.push(item),
                Work::Piece(..) => {}
                Work::Conclusion(item, partials) => gathered.push((&**item, partials)),
            }
        }
        let mut answers = self.scheme.answer(&whole).into_iter();
        let mut conclusions = self.pieces.as_ref().map(|pieces| pieces.conclude(&gathered)).into_iter().flatten();
        let run = |unit: &&Unit<Item>| match &unit.work {
            Work::Whole(_) => Progress::Answered(answers.next().expect("an answer for each item")),
            Work::Piece(item, terms, shared) => {
                Progress::Partial(item.clone(), self.pieces().partial(item, terms.clone(), shared))
            }
            Work::Conclusion(..) => Progress::Answered(conclusions.next().expect("an answer for each item")),
        };
        units.iter().map(run).map(Part).collect()
    }

    /// Takes all the parts of one item, in the order of their units.
    ///
    /// # Panics
    ///
    /// If there are none.
    pub fn join(&self, parts: Vec<Part<Item, Answer>>) -> Step<Item, Answer> {
        let (mut whole, mut partials) = (None, Vec::new());
        for Part(part) in parts {
            match part {
                Progress::Answered(answer) => return Step::Done(answer),
                Progress::Partial(item, partial) => {
                    whole = Some(item);
                    partials.push(partial);
                }
            }
        }
        Step::More(vec![self.pieces().conclusion(whole.expect("an item has a part"), partials.into_iter().collect())])
    }

    fn pieces(&self) -> &dyn Pieces<Item, Answer> {
        self.pieces.as_deref().expect("only a divisible operation makes pieces")
    }

    fn complete(&self, items: &[Vec<Unit<Item>>]) -> Vec<Answer> {
        let mut parts = self.run(&items.iter().flatten().collect::<Vec<_>>()).into_iter();
        let finish = |units: &Vec<_>| match self.join(parts.by_ref().take(units.len()).collect()) {
            Step::Done(answer) => answer,
            Step::More(units) => self.complete(&[units]).remove(0),
        };
        items.iter().map(finish).collect()
    }
}

impl<Item, Answer> Clone for Operation<Item, Answer> {
    fn clone(&self) -> Self {
        Self { scheme: self.scheme.clone(), pieces: self.pieces.clone() }
    }
}

impl<Item> Unit<Item> {
    fn new(cost: Duration, work: Work<Item>) -> Self {
        Self { work, cost: cost + HANDLING }
    }

    /// An estimate of its CPU time among enough others, on Zen 5. Each call of
    /// [`Operation::run`] adds up to a millisecond.
    pub fn cost(&self) -> Duration {
        self.cost
    }
}

fn piece_length(largest_unit: Duration, dearest_term: Duration) -> usize {
    let fitting = (largest_unit.as_nanos() / dearest_term.as_nanos().max(1)) as usize;
    if fitting < PIECE_GRAIN { fitting.max(1) } else { fitting - fitting % PIECE_GRAIN }
}

/// A [`Divisible::Partial`], whose type would name a curve.
type Partial = Box<dyn Any + Send + Sync>;
type Gathered = Result<Vec<Partial>, ItemError>;

/// The life of a large item under a [`Divisible`] scheme, with that type hidden.
trait Pieces<Item, Answer>: Send + Sync {
    /// Each piece's terms and cost, unless the item is small enough to stay whole.
    fn cut(&self, item: &Item) -> Option<Vec<(Range<usize>, Duration)>>;
    fn partial(&self, item: &Item, terms: Range<usize>, shared: &Shared) -> Result<Partial, ItemError>;
    fn conclusion(&self, item: Arc<Item>, partials: Gathered) -> Unit<Item>;
    fn conclude(&self, items: &[(&Item, &Gathered)]) -> Vec<Answer>;
}

impl<S: Divisible> Pieces<S::Item, S::Answer> for S {
    fn cut(&self, item: &S::Item) -> Option<Vec<(Range<usize>, Duration)>> {
        let (count, length) = (self.terms(item), piece_length(S::LARGEST_UNIT, self.dearest_term()));
        let pieces = (0..count).step_by(length).map(|start| start..count.min(start + length));
        (count > length).then(|| pieces.map(|terms| (terms.clone(), self.cost_of_piece(item, terms))).collect())
    }

    fn partial(&self, item: &S::Item, terms: Range<usize>, shared: &Shared) -> Result<Partial, ItemError> {
        Ok(Box::new(self.partial_sharing(item, terms, shared)?))
    }

    fn conclusion(&self, item: Arc<S::Item>, partials: Gathered) -> Unit<S::Item> {
        Unit::new(self.cost_of_conclusion(&item), Work::Conclusion(item, partials))
    }

    fn conclude(&self, items: &[(&S::Item, &Gathered)]) -> Vec<S::Answer> {
        let one = |partial: &Partial| partial.downcast_ref::<S::Partial>().expect("a part of this operation").clone();
        let all = |gathered: &Gathered| Ok(gathered.as_ref().map_err(Clone::clone)?.iter().map(one).collect());
        let (items, partials): (Vec<_>, Vec<_>) = items.iter().map(|&(item, gathered)| (item, all(gathered))).unzip();
        Divisible::conclude(self, &items, partials)
    }
}

#[cfg(test)]
mod tests {
    use bytes::Bytes;

    use crate::{Backend, Ciphersuite, Encoding, Engines, Suite};
    use pairingd_curves::curve::Group;
    use pairingd_curves::curve::bls12_381::G1;

    /// Otherwise uncached keys hidden among cached ones would make one unit run for seconds.
    #[test]
    fn cached_keys_lower_the_estimate_of_a_piece_but_do_not_lengthen_it() {
        let engines = Engines::new(Backend::Scalar, 1 << 20).unwrap();
        let sum = engines.aggregate_public_keys(&Suite::new(Ciphersuite::MinPkPop, Encoding::Zcash)).unwrap();
        let cached = Bytes::from(Encoding::Zcash.write(&G1::GENERATOR));
        let list = [vec![cached.clone(); 9000], vec![Bytes::from_static(&[0x80; 48]); 1000]].concat();
        let cold = sum.split(list.clone());
        assert!(sum.answer(vec![vec![cached]])[0].is_ok());

        let warm = sum.split(list);
        let last = cold.len() - 1;
        assert_eq!(warm.len(), cold.len());
        assert!(warm[0].cost() < cold[0].cost() / 20);
        assert_eq!(warm[last].cost(), cold[last].cost());
    }
}
