//! What clouds demand of physical names, and how providers make them. `README.md` describes the tables.

mod form;
mod table;

use std::sync::OnceLock;

use foldhash::HashMap;
pub use form::{Breach, Form, Spelling};

/// How one type of resource is named.
#[derive(Default)]
pub struct Naming {
    pub cloud: &'static str,
    /// What the cloud calls it. The types that share a noun share their names.
    pub noun: &'static str,
    pub form: Form,
    pub uniqueness: Uniqueness,
    /// Whether names that differ only in case are the same.
    pub is_caseless: bool,
    /// The path of the input that holds the name.
    pub input: &'static str,
    /// The path of an input from which the provider makes the name, in place of the logical name.
    pub prefix_input: Option<&'static str>,
    /// The paths of the inputs that say where it lies. Two in different places may have one name.
    pub scope: Vec<&'static str>,
    pub ending: Option<Ending>,
    /// `None` if the provider makes no name, or it is not known how.
    pub recipe: Option<Recipe>,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Uniqueness {
    /// Among those of one provider and scope.
    #[default]
    Scope,
    /// Among those of all the cloud's customers.
    World,
}

/// What a name must end in when a boolean input is true, and only then.
#[derive(Clone, Copy)]
pub struct Ending {
    pub text: &'static str,
    pub switch: &'static str,
}

/// How a provider makes a physical name from a logical one.
#[derive(Clone, Copy, Default)]
pub struct Recipe {
    pub casing: Casing,
    pub separator: &'static str,
    /// How many random characters follow, if that is known.
    pub random: Option<usize>,
    /// The provider's own limit, where it is below the cloud's.
    pub longest: Option<usize>,
}

#[derive(Clone, Copy, Default)]
pub enum Casing {
    #[default]
    Kept,
    Lower,
    /// Lower case, with all but letters and digits dropped.
    Squashed,
}

struct Cloud {
    title: &'static str,
    packages: &'static [&'static str],
    /// The inputs that are part of the scope of every type that has them.
    scope: &'static [&'static str],
    table: &'static str,
    /// A row is read when it is first asked for.
    rows: OnceLock<HashMap<&'static str, LazyRow>>,
}

type LazyRow = (table::Row, OnceLock<Option<Box<Naming>>>);

static CLOUDS: [Cloud; 4] = [
    Cloud {
        title: "AWS",
        packages: &["aws", "aws-native"],
        scope: &["region"],
        table: include_str!("aws.txt"),
        rows: OnceLock::new(),
    },
    Cloud {
        title: "Azure",
        packages: &["azure", "azure-native"],
        scope: &["resourceGroupName"],
        table: include_str!("azure.txt"),
        rows: OnceLock::new(),
    },
    Cloud {
        title: "Google Cloud",
        packages: &["gcp"],
        scope: &["project", "region", "zone", "location"],
        table: include_str!("gcp.txt"),
        rows: OnceLock::new(),
    },
    Cloud {
        title: "Kubernetes",
        packages: &["kubernetes"],
        scope: &["metadata.namespace"],
        table: include_str!("kubernetes.txt"),
        rows: OnceLock::new(),
    },
];

/// By a type's short token.
pub fn of(kind: &str) -> Option<&'static Naming> {
    let (package, _) = kind.split_once(':')?;
    let cloud = CLOUDS.iter().find(|cloud| cloud.packages.contains(&package))?;
    let unread = || table::rows(cloud.table).map(|row| (row.kind(), (row, OnceLock::new()))).collect();
    let (row, naming) = cloud.rows.get_or_init(unread).get(kind)?;
    naming.get_or_init(|| cloud.read(*row).map(Box::new)).as_deref()
}

impl Cloud {
    fn read(&self, row: table::Row) -> Option<Naming> {
        let mut naming = row.read()?;
        naming.cloud = self.title;
        naming.scope.extend(self.scope);
        Some(naming)
    }
}

impl Recipe {
    /// The name that it would make, with a sample for the random part.
    pub fn apply(&self, logical: &Spelling) -> Spelling {
        let mut name = match self.casing {
            Casing::Kept => logical.clone(),
            Casing::Lower => logical.lowered(),
            Casing::Squashed => logical.lowered().without(|found| !found.is_ascii_alphanumeric()),
        };

        name.push_text(self.separator);
        match self.random {
            Some(length) => name.push_text(&"1a2b3c4d".chars().cycle().take(length).collect::<String>()),
            None => name.push_gap(),
        }
        name
    }
}

#[cfg(test)]
mod tests {
    use foldhash::HashSet;

    use super::*;

    #[test]
    fn every_row_can_be_read_and_no_type_has_two() {
        let mut seen = HashSet::default();
        for row in CLOUDS.iter().flat_map(|cloud| table::rows(cloud.table)) {
            assert!(of(row.kind()).is_some(), "{}", row.kind());
            assert!(seen.insert(row.kind()), "{}", row.kind());
        }
    }

    #[test]
    fn a_plain_logical_name_makes_a_valid_name() {
        for row in CLOUDS.iter().flat_map(|cloud| table::rows(cloud.table)) {
            let naming = of(row.kind()).unwrap();
            let Some(recipe) = naming.recipe else { continue };
            assert_eq!(naming.form.breach(&recipe.apply(&"main".into())), None, "{}", row.kind());
        }
    }
}
