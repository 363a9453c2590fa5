use std::fmt;
use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use toml::de::DeTable;

use super::section::{Checked, Section, Value};
use super::{Weapon, WeaponError, keys};
use crate::stored::take_format;

/// A weapon's number, or none, fits six bits on the wire.
const MAX_WEAPONS: usize = 63;
const MAX_NAME_CHARACTERS: usize = 32;
/// A full table with every key and a comment on each takes about a fifth of this.
const MAX_FILE_BYTES: usize = 1 << 20;

static PRESETS: LazyLock<WeaponTable> = LazyLock::new(|| {
    WeaponTable::read(include_str!("presets.toml"), &[]).expect("the presets are valid")
});

/// A weapon's place in its [`WeaponTable`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct WeaponId(pub(crate) u8);

/// The weapons of a game: from 1 to 63, each within its limits, in the order they were given.
#[derive(Clone)]
pub struct WeaponTable {
    weapons: Vec<Weapon>,
    text: Option<Arc<str>>,
}

// How a table was written is no part of it, or of a fingerprint.
impl PartialEq for WeaponTable {
    fn eq(&self, other: &Self) -> bool {
        self.weapons == other.weapons
    }
}

impl fmt::Debug for WeaponTable {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("WeaponTable").field("weapons", &self.weapons).finish()
    }
}

impl WeaponTable {
    /// `rifle`, `shotgun`, `sniper`, `rocket`, `grenade`, `bow`, `crossbow`, `shell` and `machine_gun`.
    pub fn presets() -> Self {
        PRESETS.clone()
    }

    /// A table of weapons built in code, which must keep to the same limits as those in a file.
    pub fn new(weapons: Vec<Weapon>) -> Result<Self, WeaponError> {
        let mut table = Self { weapons: Vec::new(), text: None };
        for weapon in weapons {
            let name = weapon.name.clone();
            table.add(weapon, Section::in_code(&name))?;
        }
        table.unless_empty()
    }

    /// Reads a table from TOML. `file_name` is for messages.
    pub fn parse(text: &str, file_name: &str) -> Result<Self, WeaponError> {
        within_size_limit(text.len())
            .and_then(|()| Self::read(text, &PRESETS.weapons))
            .map(|table| Self { text: Some(text.into()), ..table })
            .map_err(|error| error.in_file(file_name))
    }

    /// Reads a table from a TOML file of at most 1 MiB.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, WeaponError> {
        let name = path.as_ref().display().to_string();
        Self::parse(&read_text(path.as_ref()).map_err(|error| error.in_file(&name))?, &name)
    }

    /// The text that it was parsed or loaded from, if it was.
    pub fn text(&self) -> Option<&str> {
        self.text.as_deref()
    }

    /// The weapon with this name, in either letter case.
    pub fn find(&self, name: &str) -> Option<WeaponId> {
        self.iter().find(|(_, weapon)| weapon.name.eq_ignore_ascii_case(name)).map(|(id, _)| id)
    }

    /// The weapon with this id, or `None` for an id from a longer table.
    #[inline]
    pub fn get(&self, id: WeaponId) -> Option<&Weapon> {
        self.weapons.get(usize::from(id.0))
    }

    /// Every weapon, in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (WeaponId, &Weapon)> + Clone {
        self.weapons.iter().enumerate().map(|(index, weapon)| (WeaponId(index as u8), weapon))
    }

    fn read(text: &str, presets: &[Weapon]) -> Result<Self, WeaponError> {
        let mut document = DeTable::parse(text).map_err(|error| {
            WeaponError::new(format!("this is not valid TOML: {}", error.message()))
                .at(text, error.span().map(|span| span.start))
        })?;
        take_format(&mut document, text)
            .map_err(|fault| WeaponError::new(fault.cause).at(text, Some(fault.offset)))?;
        let mut entries: Vec<_> = document.get_ref().iter().collect();
        entries.sort_by_key(|(name, _)| name.span().start);

        let mut table = Self { weapons: Vec::new(), text: None };
        for (name, entry) in entries {
            let name: &str = name.get_ref();
            must_be_table(name, entry, text)?;
            let mut section = Section::new(name, text, Some(entry));
            let base = table.base(&mut section, presets)?;
            table.add(Weapon { name: name.to_owned(), ..base }, section)?;
        }
        table.unless_empty()
    }

    /// What a weapon starts from: the one that its `base` names, or the defaults.
    fn base(&self, section: &mut Section, presets: &[Weapon]) -> Result<Weapon, WeaponError> {
        let Some(base) = section.read("base") else { return Ok(Weapon::new("")) };
        let name = base.as_str().unwrap_or_default();
        let mut candidates = self.weapons.iter().chain(presets);
        candidates.find(|weapon| weapon.name.eq_ignore_ascii_case(name)).cloned().ok_or_else(|| {
            let names: Vec<_> = presets.iter().map(|preset| preset.name.as_str()).collect();
            let allowed = format!("a weapon above it, or a preset: {}", names.join(", "));
            section.refuse_value("base", name, allowed)
        })
    }

    fn add(&mut self, mut weapon: Weapon, mut section: Section) -> Checked {
        let name = &weapon.name;
        let fits = (1..=MAX_NAME_CHARACTERS).contains(&name.chars().count());
        if !fits || name.contains(char::is_control) {
            let fault =
                format!("a bad name; it must be 1 to {MAX_NAME_CHARACTERS} printable characters");
            return Err(section.refuse_whole(fault));
        }
        if self.find(name).is_some() {
            return Err(section.refuse_whole("the name of an earlier weapon"));
        }
        if self.weapons.len() == MAX_WEAPONS {
            let fault = format!("no room; a table holds at most {MAX_WEAPONS} weapons");
            return Err(section.refuse_whole(fault));
        }
        keys::weapon(&mut section, &mut weapon)?;
        self.weapons.push(weapon);
        Ok(())
    }

    fn unless_empty(self) -> Result<Self, WeaponError> {
        if self.weapons.is_empty() {
            return Err(WeaponError::new("the table has no weapons; it needs at least one"));
        }
        Ok(self)
    }
}

fn must_be_table(name: &str, entry: &Value, text: &str) -> Checked {
    if entry.get_ref().is_table() {
        return Ok(());
    }
    let message = format!("{name:?} is not a weapon; each starts with its name, as in [rifle]");
    Err(WeaponError::new(message).at(text, Some(entry.span().start)))
}

fn read_text(path: &Path) -> Result<String, WeaponError> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MAX_FILE_BYTES as u64 + 1).read_to_end(&mut bytes))
        .map_err(|error| WeaponError::new(format!("cannot read it: {error}")))?;
    within_size_limit(bytes.len())?;
    String::from_utf8(bytes).map_err(|error| {
        let offset = error.utf8_error().valid_up_to();
        WeaponError::new("this is not UTF-8 text; save the file as UTF-8")
            .at(error.as_bytes(), Some(offset))
    })
}

fn within_size_limit(bytes: usize) -> Checked {
    if bytes > MAX_FILE_BYTES {
        let limit = MAX_FILE_BYTES >> 20;
        return Err(WeaponError::new(format!("it is too large; the limit is {limit} MiB")));
    }
    Ok(())
}
