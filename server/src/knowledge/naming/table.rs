//! Reading the tables of names.

use super::form::Characters;
use super::{Casing, Ending, Naming, Recipe, Uniqueness};

const BETWEEN_FIELDS: &str = " | ";

/// A type's line, and that of its family.
#[derive(Clone, Copy)]
pub struct Row {
    family: &'static str,
    own: &'static str,
}

pub fn rows(table: &'static str) -> impl Iterator<Item = Row> {
    let mut family = "";
    table.lines().filter_map(move |line| {
        let Some(own) = line.strip_prefix("  ") else {
            family = line;
            return None;
        };
        Some(Row { family, own })
    })
}

impl Row {
    pub fn kind(self) -> &'static str {
        self.own.split(' ').next().unwrap_or_default()
    }

    /// `None` if it is malformed.
    pub fn read(self) -> Option<Naming> {
        let mut shared = self.family.split(BETWEEN_FIELDS);
        let mut own = self.own.split(BETWEEN_FIELDS);
        let (_, input) = own.next()?.split_once(' ')?;

        let mut naming = Naming { noun: shared.next()?, input, ..Naming::default() };
        for field in shared.chain(own) {
            read_field(field, &mut naming)?;
        }
        Some(naming)
    }
}

fn read_field(field: &'static str, naming: &mut Naming) -> Option<()> {
    let (key, value) = field.split_once(' ').unwrap_or((field, ""));
    match key {
        "length" => {
            let (shortest, longest) = value.split_once('-')?;
            naming.form.shortest = shortest.parse().ok()?;
            naming.form.longest = Some(longest.parse().ok()?);
        }
        "of" => naming.form.characters = Some(Characters(value)),
        "first" => naming.form.first = Some(Characters(value)),
        "last" => naming.form.last = Some(Characters(value)),
        "never" => naming.form.banned.extend(value.split(' ')),
        "starts" => naming.form.start = Some(value),
        "reserved" => naming.form.reserved_starts.extend(value.split(' ')),
        "global" => naming.uniqueness = Uniqueness::World,
        "caseless" => naming.is_caseless = true,
        "prefix" => naming.prefix_input = Some(value),
        "within" => naming.scope.extend(value.split(' ')),
        "ends" => {
            let (text, switch) = value.split_once(" if ")?;
            naming.ending = Some(Ending { text, switch });
        }
        "made" => naming.recipe = Some(read_recipe(value)?),
        _ => return None,
    }
    Some(())
}

fn read_recipe(text: &'static str) -> Option<Recipe> {
    let mut words = text.split(' ');
    let suffix = words.next()?;
    let (separator, random) = suffix.split_at(suffix.find(|found: char| found.is_ascii_digit() || found == '?')?);

    let mut recipe = Recipe { separator, random: random.parse().ok(), ..Recipe::default() };
    for word in words {
        match word {
            "lower" => recipe.casing = Casing::Lower,
            "squashed" => recipe.casing = Casing::Squashed,
            _ => recipe.longest = Some(word.strip_prefix("max=")?.parse().ok()?),
        }
    }
    Some(recipe)
}
