//! The grammar of a `.map`: entities hold properties, brushes and patches.

use super::scanner::Scanner;
use crate::level::LevelError;
use crate::level::error::Place;

/// The largest maps that Quake engines can run have a fraction of this.
const MAX_ENTITIES: usize = 250_000;
/// As for entities. Each brush takes some microseconds to turn into a hull.
const MAX_BRUSHES: usize = 500_000;
/// Looking up a key reads them all. Real entities have a few dozen.
const MAX_PROPERTIES: usize = 1024;

pub(super) struct Entity<'text> {
    pub(super) place: Place,
    /// The class name, in lower case.
    pub(super) class: String,
    properties: Vec<Property<'text>>,
    pub(super) brushes: Vec<Brush<'text>>,
    pub(super) patches: Vec<Place>,
}

struct Property<'text> {
    place: Place,
    key: &'text str,
    value: &'text str,
}

pub(super) struct Brush<'text> {
    pub(super) place: Place,
    pub(super) faces: Vec<Face<'text>>,
}

pub(super) struct Face<'text> {
    /// Three points of the plane, clockwise from outside, in the file's own axes and units.
    pub(super) points: [[f64; 3]; 3],
    pub(super) texture: &'text str,
    /// Only Quake 2 and 3 write these.
    pub(super) flags: Option<FaceFlags>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct FaceFlags {
    pub(super) contents: u32,
    pub(super) surface: u32,
}

impl<'text> Entity<'text> {
    /// A property's value. As in Quake, the last of a repeated key wins and empty means unset.
    pub(super) fn text(&self, key: &str) -> Option<&'text str> {
        self.property(key).map(|property| property.value)
    }

    pub(super) fn number(&self, key: &str) -> Result<Option<f64>, LevelError> {
        Ok(self.numbers(key)?.map(|[number]| number))
    }

    pub(super) fn numbers<const N: usize>(
        &self,
        key: &str,
    ) -> Result<Option<[f64; N]>, LevelError> {
        let Some(Property { place, value, .. }) = self.property(key) else { return Ok(None) };
        let finite = |word: &str| word.parse().ok().filter(|number: &f64| number.is_finite());
        let numbers: Option<Vec<f64>> = value.split_whitespace().map(finite).collect();
        let wanted = if N == 1 { "a number" } else { "three numbers" };
        let error = || place.error(format!("{key:?} is {value:?}; it must be {wanted}"));
        numbers.and_then(|numbers| numbers.try_into().ok()).map(Some).ok_or_else(error)
    }

    pub(super) fn has_spawnflag(&self, flag: u32) -> Result<bool, LevelError> {
        Ok(self.number("spawnflags")?.is_some_and(|flags| flags as u32 & flag != 0))
    }

    fn property(&self, key: &str) -> Option<&Property<'text>> {
        let last = self.properties.iter().rfind(|property| property.key.eq_ignore_ascii_case(key));
        last.filter(|property| !property.value.is_empty())
    }
}

pub(super) fn parse(text: &str) -> Result<Vec<Entity<'_>>, LevelError> {
    let mut scanner = Scanner::new(text);
    if scanner.accept_keyword("Version") || scanner.accept_keyword("iwmap") {
        return Err(scanner.place().error("only the Quake 1, 2 and 3 map formats are supported"));
    }
    let mut entities = Vec::new();
    let mut brushes_left = MAX_BRUSHES;
    while scanner.peek().is_some() {
        if entities.len() == MAX_ENTITIES {
            return Err(scanner
                .place()
                .error(format!("a map may have at most {MAX_ENTITIES} entities")));
        }
        entities.push(entity(&mut scanner, &mut brushes_left)?);
    }
    Ok(entities)
}

fn entity<'text>(
    scanner: &mut Scanner<'text>,
    brushes_left: &mut usize,
) -> Result<Entity<'text>, LevelError> {
    let mut entity = Entity {
        place: scanner.place(),
        class: String::new(),
        properties: Vec::new(),
        brushes: Vec::new(),
        patches: Vec::new(),
    };
    scanner.expect('{')?;
    while !scanner.accept('}') {
        let place = scanner.place();
        if !scanner.accept('{') {
            let key = scanner.quoted("a quoted key, a brush or `}`")?.trim();
            let value = scanner.quoted("a quoted value")?.trim();
            if entity.properties.len() == MAX_PROPERTIES {
                return Err(
                    place.error(format!("an entity may have at most {MAX_PROPERTIES} keys"))
                );
            }
            entity.properties.push(Property { place, key, value });
        } else if ["patchDef2", "patchDef3", "terrainDef"]
            .iter()
            .any(|kind| scanner.accept_keyword(kind))
        {
            skip_patch(scanner)?;
            entity.patches.push(place);
        } else {
            let too_many = || place.error(format!("a map may have at most {MAX_BRUSHES} brushes"));
            *brushes_left = brushes_left.checked_sub(1).ok_or_else(too_many)?;
            entity.brushes.push(Brush { place, faces: faces(scanner)? });
        }
    }
    entity.class = entity.text("classname").unwrap_or_default().to_ascii_lowercase();
    Ok(entity)
}

fn skip_patch(scanner: &mut Scanner) -> Result<(), LevelError> {
    scanner.expect('{')?;
    while !scanner.accept('}') {
        scanner.word("the rest of a patch")?;
    }
    scanner.expect('}')
}

fn faces<'text>(scanner: &mut Scanner<'text>) -> Result<Vec<Face<'text>>, LevelError> {
    let is_brush_def = scanner.accept_keyword("brushDef");
    if is_brush_def {
        scanner.expect('{')?;
    }
    let mut faces = Vec::new();
    while !scanner.accept('}') {
        if scanner.peek() != Some('(') {
            return Err(scanner.unexpected("a face or `}`"));
        }
        let points = [point(scanner)?, point(scanner)?, point(scanner)?];
        let texture = if is_brush_def {
            matrix_then_texture(scanner)?
        } else {
            texture_then_alignment(scanner)?
        };
        faces.push(Face { points, texture, flags: flags(scanner) });
    }
    if is_brush_def {
        scanner.expect('}')?;
    }
    Ok(faces)
}

fn point(scanner: &mut Scanner) -> Result<[f64; 3], LevelError> {
    scanner.expect('(')?;
    let point = [scanner.finite_number()?, scanner.finite_number()?, scanner.finite_number()?];
    scanner.expect(')')?;
    Ok(point)
}

/// Quake 3's brush primitives: `( ( a b c ) ( d e f ) ) name`.
fn matrix_then_texture<'text>(scanner: &mut Scanner<'text>) -> Result<&'text str, LevelError> {
    scanner.expect('(')?;
    for _ in 0..2 {
        scanner.expect('(')?;
        skip_numbers(scanner, 3)?;
        scanner.expect(')')?;
    }
    scanner.expect(')')?;
    scanner.word("a texture name")
}

/// Standard is `name x y turn scale scale`. Valve 220 has `[ a b c d ]` for each of `x` and `y`.
fn texture_then_alignment<'text>(scanner: &mut Scanner<'text>) -> Result<&'text str, LevelError> {
    let texture = scanner.word("a texture name")?;
    for _ in 0..2 {
        if scanner.accept('[') {
            skip_numbers(scanner, 4)?;
            scanner.expect(']')?;
        } else {
            skip_numbers(scanner, 1)?;
        }
    }
    skip_numbers(scanner, 3)?;
    Ok(texture)
}

/// Editors do write `nan` as an alignment, and collision has no reason to mind.
fn skip_numbers(scanner: &mut Scanner, count: usize) -> Result<(), LevelError> {
    for _ in 0..count {
        scanner.accept_number().ok_or_else(|| scanner.unexpected("a number"))?;
    }
    Ok(())
}

/// Quake 2 and 3 end a face with `contents surface value`. Hexen II's lone number is not a flag.
fn flags(scanner: &mut Scanner) -> Option<FaceFlags> {
    let mut bits = || scanner.accept_number().map(|number| number as i64 as u32);
    let flags = FaceFlags { contents: bits()?, surface: bits()? };
    while bits().is_some() {}
    Some(flags)
}
