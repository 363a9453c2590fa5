use std::any::TypeId;
use std::ops::Range;

use super::{Audience, Field, Fields, Meaning};
use crate::math::{Angle, Position};

/// Why a description was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct SchemaError(pub(crate) String);

/// The description of one word.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Slot {
    /// Such as `Transform.position.x`.
    pub name: String,
    pub meaning: Meaning,
    pub low: i32,
    pub high: i32,
    pub audience: Audience,
    pub interpolated: bool,
    step: f32,
}

impl Slot {
    pub fn is_public_place(&self) -> bool {
        self.meaning == Meaning::Place && self.audience == Audience::All
    }

    /// What a word stands for: metres, radians, or the field's own units.
    pub fn value(&self, word: i32) -> f64 {
        match self.meaning {
            Meaning::Place => Position([word; 3]).metres()[0],
            Meaning::Angle => Angle::from_steps(word).radians().into(),
            Meaning::Entity => (word as u32).into(),
            _ => f64::from(word) * f64::from(self.step),
        }
    }

    /// `to − from`, the short way round for an angle.
    #[inline]
    pub fn difference(&self, from: i32, to: i32) -> i32 {
        self.wrap(to.wrapping_sub(from))
    }

    /// Undoes [`difference`](Self::difference).
    #[inline]
    pub fn sum(&self, from: i32, difference: i32) -> i32 {
        self.wrap(from.wrapping_add(difference))
    }

    fn wrap(&self, word: i32) -> i32 {
        if self.meaning == Meaning::Angle { Angle::from_steps(word).steps() } else { word }
    }
}

/// A field that can be reached by name.
#[derive(Clone, Debug)]
pub(crate) struct Member {
    /// Such as `Transform.position`.
    pub name: String,
    pub start: usize,
    pub field: Field,
}

const KEYS: usize = 32;

/// A hash of a part's name, which differs between all of Fairshot's own.
const fn key(name: &str) -> usize {
    let (mut key, mut index) = (0, 0);
    while index < name.len() {
        key = (key * 2 + name.as_bytes()[index] as usize) % 251;
        index += 1;
    }
    key % KEYS
}

/// For each [`key`], the first part that has it and where that starts. So a search mostly takes one step.
#[derive(Clone, Debug)]
struct Firsts([(TypeId, usize); KEYS]);

impl Firsts {
    /// No part has this type.
    const VACANT: TypeId = TypeId::of::<Self>();
}

impl Default for Firsts {
    fn default() -> Self {
        Self([(Self::VACANT, 0); KEYS])
    }
}

/// The words of one kind of entity, event or input: a run of structs, end to end.
#[derive(Clone, Debug, Default)]
pub(crate) struct Layout {
    pub name: String,
    pub slots: Vec<Slot>,
    /// What each word holds before it is written, and for those who may not know it.
    blank: Vec<i32>,
    /// The words that someone may not know.
    secrets: Vec<usize>,
    pub members: Vec<Member>,
    parts: Vec<(TypeId, Range<usize>)>,
    firsts: Firsts,
    /// The first word of each interpolated rotation.
    rotations: Vec<usize>,
    /// The words of each field that is interpolated or is a place. They change often, and together.
    pub lively: Vec<Range<usize>>,
    /// Every other word that is sent.
    pub steady: Vec<usize>,
    /// The words that name an entity to everyone.
    pub public_entities: Vec<usize>,
}

impl Layout {
    pub fn new(name: &str) -> Self {
        Self { name: name.to_owned(), ..Self::default() }
    }

    pub fn of<T: Fields>() -> Self {
        let mut layout = Self::new(T::NAME);
        layout.add::<T>();
        layout
    }

    pub fn add<T: Fields>(&mut self) {
        self.add_part(TypeId::of::<T>(), T::NAME, T::FIELDS.iter().map(|it| (it.name, it)));
    }

    pub fn add_part<'a>(
        &mut self,
        id: TypeId,
        part: &str,
        fields: impl Iterator<Item = (&'a str, &'a Field)>,
    ) {
        let start = self.slots.len();
        fields.for_each(|(name, field)| self.add_field(format!("{part}.{name}"), field));
        self.parts.push((id, start..self.slots.len()));
        let first = &mut self.firsts.0[key(part)];
        if first.0 == Firsts::VACANT {
            *first = (id, start);
        }
    }

    fn add_field(&mut self, name: String, field: &Field) {
        let &Field { meaning, low, high, audience, interpolated, step, .. } = field;
        if field.public && field.is_simple() {
            let (name, start) = (name.clone(), self.slots.len());
            self.members.push(Member { name, start, field: *field });
        }
        let words = self.slots.len()..self.slots.len() + field.words;
        if meaning == Meaning::Entity && audience == Audience::All {
            self.public_entities.extend(words.clone());
        }
        if interpolated || meaning == Meaning::Place {
            self.lively.push(words);
        } else if meaning != Meaning::Derived {
            self.steady.extend(words);
        }
        for word in 0..field.words {
            if meaning == Meaning::Rotation && interpolated && word % 4 == 0 {
                self.rotations.push(self.slots.len());
            }
            let name = match field.lanes.get(word) {
                Some(lane) => format!("{name}.{lane}"),
                None if field.words > 1 => format!("{name}[{word}]"),
                None => name.clone(),
            };
            self.secrets.extend((audience != Audience::All).then_some(self.slots.len()));
            // An empty range is refused later.
            self.blank.push(0.max(low).min(high));
            self.slots.push(Slot { name, meaning, low, high, audience, interpolated, step });
        }
    }

    pub fn check(&self, max_words: usize) -> Result<(), SchemaError> {
        let refuse = |fault: String| Err(SchemaError(format!("\"{}\" {fault}", self.name)));
        if self.slots.len() > max_words {
            return refuse(format!("has {} words; the limit is {max_words}", self.slots.len()));
        }
        for (index, slot) in self.slots.iter().enumerate() {
            if slot.low > slot.high {
                return refuse(format!("gives {} an empty range", slot.name));
            }
            if self.slots[..index].iter().any(|earlier| earlier.name == slot.name) {
                return refuse(format!("has {} twice", slot.name));
            }
        }
        Ok(())
    }

    /// Where `T` starts.
    #[inline(always)]
    pub fn offset<T: Fields>(&self) -> Option<usize> {
        match self.firsts.0[const { key(T::NAME) }] {
            (id, start) if id == TypeId::of::<T>() => Some(start),
            (id, _) if id == Firsts::VACANT => None,
            _ => self.search(TypeId::of::<T>()),
        }
    }

    #[cold]
    fn search(&self, part: TypeId) -> Option<usize> {
        self.parts.iter().find(|(id, _)| *id == part).map(|(_, words)| words.start)
    }

    /// The words of each struct.
    pub fn parts(&self) -> impl Iterator<Item = Range<usize>> {
        self.parts.iter().map(|(_, words)| words.clone())
    }

    pub fn fill_blank(&self, words: &mut [i32]) {
        let count = words.len().min(self.blank.len());
        words[..count].copy_from_slice(&self.blank[..count]);
    }

    pub fn has_secrets(&self) -> bool {
        !self.secrets.is_empty()
    }

    /// Blanks the words that are secret from someone with this much access.
    pub fn conceal(&self, words: &mut [i32], access: Audience) {
        for &word in self.secrets.iter().filter(|&&word| self.slots[word].audience > access) {
            words[word] = self.blank[word];
        }
    }

    /// Moves `words` a `fraction` of 65,536 of the way to `to`.
    ///
    /// It is all integers, so that the server rebuilds exactly what a client drew.
    pub fn blend(&self, words: &mut [i32], to: &[i32], fraction: u16) {
        for &start in &self.rotations {
            // A quaternion and its negative are one rotation: set out from the nearer.
            let parts = &mut words[start..start + 4];
            if parts.iter().zip(&to[start..]).map(|(a, b)| a * b).sum::<i32>() < 0 {
                parts.iter_mut().for_each(|part| *part = -*part);
            }
        }
        for ((word, &to), slot) in words.iter_mut().zip(to).zip(&self.slots) {
            if slot.interpolated {
                let way = (i64::from(slot.difference(*word, to)) * i64::from(fraction)) >> 16;
                *word = slot.sum(*word, way as i32);
            }
        }
    }
}
