//! Words as their differences from those that were expected.

use super::error::{Outcome, corrupt};
use super::format::Changes;

/// Makes `expected` into `actual`, and gives the changes that do the same.
pub(super) fn update(expected: &mut [i32], actual: &[i32]) -> Changes {
    let (mut changes, mut unchanged, mut count_at) = (Vec::new(), 0, None);
    for (word, &actual) in expected.iter_mut().zip(actual) {
        if *word == actual {
            (unchanged, count_at) = (unchanged + 1, None);
            continue;
        }
        let count_at = *count_at.get_or_insert_with(|| {
            changes.extend([std::mem::take(&mut unchanged), 0]);
            changes.len() - 1
        });
        changes[count_at] += 1;
        changes.push(actual.wrapping_sub(std::mem::replace(word, actual)));
    }
    changes
}

pub(super) fn apply(mut words: &mut [i32], mut changes: &[i32]) -> Outcome<()> {
    while !changes.is_empty() {
        let mut run = || {
            let (&[unchanged, count], rest) = changes.split_first_chunk()?;
            changes = rest;
            words.split_off_mut(..usize::try_from(unchanged).ok()?)?;
            let count = usize::try_from(count).ok()?;
            words.split_off_mut(..count).zip(changes.split_off(..count))
        };
        let (run, differences) = run().ok_or_else(|| corrupt("a change runs past its words"))?;
        run.iter_mut().zip(differences).for_each(|(word, by)| *word = word.wrapping_add(*by));
    }
    Ok(())
}
