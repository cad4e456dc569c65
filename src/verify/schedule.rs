//! Shares the time that is left among items of work, none of which is known in advance to be easy or hard.
//!
//! An attempt that runs out of time cannot be resumed, so the item is started again in a later pass. The first pass is
//! short, and settles the easy items. In later passes the others split the rest of the time.
//!
//! An even split would finish none of a long sweep whose items each need a little more than their share. So an item
//! may take a quarter of what is left, and that fraction is halved each time an item runs out, down to the even share.
//! The items that run out then leave the rest more than half of the time: 3/4 * 7/8 * 15/16 * ... > 1/2.

use std::collections::VecDeque;
use std::time::Duration;

/// At the start of a pass, an item may take this fraction of the time that is left.
const FIRST_FRACTION: f64 = 0.25;

/// In the first pass, each item gets so many times less.
const FIRST_PASS_DIVISOR: f64 = 8.0;

/// Starting an attempt takes time too, so none is made shorter than this, unless the even share is.
const SHORTEST: Duration = Duration::from_millis(100);

pub(super) struct Schedule<T> {
    this_pass: VecDeque<T>,
    next_pass: VecDeque<T>,
    is_first_pass: bool,
    fraction: f64,
    /// How many attempts are under way, and how many can be at once.
    running: usize,
    threads: usize,
}

impl<T> Schedule<T> {
    pub(super) fn new(items: impl IntoIterator<Item = T>, threads: usize) -> Self {
        let (this_pass, next_pass) = (items.into_iter().collect(), VecDeque::new());
        Self { this_pass, next_pass, is_first_pass: true, fraction: FIRST_FRACTION, running: 0, threads }
    }

    /// The next item to attempt, and how much of the time that is `left` it may take. None stands for no limit.
    pub(super) fn start(&mut self, left: Option<Duration>) -> Option<(T, Option<Duration>)> {
        if self.this_pass.is_empty() {
            std::mem::swap(&mut self.this_pass, &mut self.next_pass);
            (self.is_first_pass, self.fraction) = (false, FIRST_FRACTION);
        }
        let item = self.this_pass.pop_front()?;
        self.running += 1;
        // After the first pass, an item that has run out gets just what the others leave.
        let sharers =
            self.running + self.this_pass.len() + if self.is_first_pass { self.next_pass.len() } else { 0 };
        let allowance = left.filter(|_| sharers > self.threads).map(|left| {
            let even = left.mul_f64(self.threads as f64 / sharers as f64);
            let full = even.max(left.mul_f64(self.fraction));
            if self.is_first_pass { full.div_f64(FIRST_PASS_DIVISOR).max(even.min(SHORTEST)) } else { full }
        });
        Some((item, allowance))
    }

    /// Ends an attempt. If it has run out of time, `rest` is what remains to be done.
    pub(super) fn end(&mut self, rest: Option<T>) {
        self.running -= 1;
        if let Some(rest) = rest {
            self.next_pass.push_back(rest);
            self.fraction /= 2.0;
        }
    }

    /// Whether no item is waiting for an attempt.
    pub(super) fn is_empty(&self) -> bool {
        self.this_pass.is_empty() && self.next_pass.is_empty()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const HARD: f64 = f64::INFINITY;

    /// The longest attempt that each item gets in 1,000 seconds, given the seconds that it needs.
    fn longest_attempts(needs: &[f64]) -> Vec<f64> {
        let (mut schedule, mut left) = (Schedule::new(0..needs.len(), 1), 1000.0);
        let mut longest = vec![0.0; needs.len()];
        while let Some((item, allowance)) =
            schedule.start(Some(Duration::from_secs_f64(left))).filter(|_| left > 0.0)
        {
            let taken = allowance.map_or(left, |it| it.as_secs_f64()).min(needs[item]);
            (left, longest[item]) = (left - taken, taken.max(longest[item]));
            schedule.end((taken < needs[item]).then_some(item));
        }
        longest
    }

    fn finished(needs: &[f64]) -> usize {
        longest_attempts(needs).iter().zip(needs).filter(|(got, needed)| got == needed).count()
    }

    #[test]
    fn hard_items_starve_no_other() {
        assert_eq!(finished(&[HARD, 1.0, HARD, 250.0]), 2);
        assert_eq!(finished(&[vec![HARD; 99], vec![3.0]].concat()), 1);
        assert!(longest_attempts(&[HARD; 3]).iter().all(|&seconds| seconds > 280.0));
    }

    #[test]
    fn what_easy_items_leave_goes_to_the_hard_ones() {
        assert_eq!(longest_attempts(&[1.0, HARD]), [1.0, 999.0]);
        assert!(longest_attempts(&[HARD, 1.0, 1.0, 1.0])[0] > 950.0);
    }

    #[test]
    fn little_time_is_lost_where_all_items_are_alike() {
        assert_eq!(finished(&[200.0; 4]), 4);
        assert_eq!(finished(&[0.9; 1000]), 1000);
        assert!(finished(&[1.0; 2000]) > 900);
    }

    #[test]
    fn an_item_with_a_thread_of_its_own_has_no_limit() {
        let (mut schedule, left) = (Schedule::new(0..3, 2), Some(Duration::from_secs(60)));
        assert!(schedule.start(left).unwrap().1.is_some());
        schedule.end(None);
        assert_eq!([schedule.start(left), schedule.start(left)], [Some((1, None)), Some((2, None))]);
    }
}
