//! The tables, and the search for one type's lines in them. Nothing else of a table is parsed.

use std::cmp::Ordering;
use std::sync::{LazyLock, Mutex, OnceLock};

use foldhash::HashMap;
use memchr::memmem;
use serde_json::{Value as Json, json};

use super::{Constraint, Terms};
use crate::base::locked;
use crate::knowledge::first_step;
use crate::schema::Owner;

/// The generated ones come first.
static TABLES: [Table; 10] = [
    Table::new("aws", include_str!("../../../../schemas/constraints/aws.txt")),
    Table::new("azure", include_str!("../../../../schemas/constraints/azure.txt")),
    Table::new("gcp", include_str!("../../../../schemas/constraints/gcp.txt")),
    Table::new("aws-native", include_str!("../../../../schemas/constraints/aws-native.txt")),
    Table::new("aws", include_str!("aws.txt")),
    Table::new("aws-native", include_str!("aws-native.txt")),
    Table::new("azure", include_str!("azure.txt")),
    Table::new("azure-native", include_str!("azure-native.txt")),
    Table::new("gcp", include_str!("gcp.txt")),
    Table::new("kubernetes", include_str!("kubernetes.txt")),
];

/// The heading of the lines that hold for every type of a package.
const EVERY_TYPE: &str = "*";

/// The constraints on an object type's properties. They are kept for as long as the process runs.
pub fn of(owner: &Owner) -> &'static [Constraint] {
    static FOUND: LazyLock<Mutex<HashMap<Owner, &[Constraint]>>> = LazyLock::new(Mutex::default);

    let mut found = locked(&FOUND);
    if let Some(constraints) = found.get(owner) {
        return constraints;
    }

    let mut constraints = Vec::new();
    for table in TABLES.iter().filter(|table| table.applies_to(owner)) {
        constraints.extend(table.lines_under(&owner.token).map(|line| table.constraint(line)));
        if table.major().is_none() {
            constraints.extend(table.lines_under(EVERY_TYPE).map(|line| table.constraint(line)));
        }
    }
    found.entry(owner.clone()).or_insert(constraints.leak())
}

pub struct Table {
    package: &'static str,
    text: &'static str,
}

impl Table {
    const fn new(package: &'static str, text: &'static str) -> Self {
        Self { package, text }
    }

    /// Where its facts come from, as it reads in a sentence.
    pub fn source(&self) -> &'static str {
        self.preamble("source: ").unwrap_or_default()
    }

    /// The one major version of the package that a generated table is right for.
    fn major(&self) -> Option<u64> {
        self.preamble("major: ")?.parse().ok()
    }

    fn applies_to(&self, owner: &Owner) -> bool {
        *owner.package == *self.package && self.major().is_none_or(|major| owner.major == Some(major))
    }

    fn preamble(&self, label: &str) -> Option<&'static str> {
        self.text.lines().take_while(|line| !line.is_empty()).find_map(|line| line.strip_prefix(label))
    }

    /// The lines of each section with this heading. Headings that follow each other share a section.
    fn lines_under(&self, heading: &str) -> impl Iterator<Item = &'static str> + use<> {
        let text = self.text;
        let starts: Vec<usize> = match self.major() {
            Some(_) => bisect(text, heading).into_iter().collect(),
            None => memmem::find_iter(text.as_bytes(), &format!("\n[{heading}]")).collect(),
        };
        starts.into_iter().flat_map(move |start| {
            let section = text[start + 1..].lines().skip_while(|line| line.starts_with('['));
            section.take_while(|line| !line.starts_with('[')).filter(|line| is_content(line))
        })
    }

    fn constraint(&'static self, line: &'static str) -> Constraint {
        let (path, rest) = line.split_once(' ').unwrap_or_default();
        let (kind, text) = rest.split_once(' ').unwrap_or_default();
        let path = if path == "." { "" } else { path };
        Constraint { path, first_key: first_step(path).0, table: self, kind, text, decoded: OnceLock::new() }
    }

    pub(super) fn decode(&self, kind: &str, text: &str) -> serde_json::Result<Terms> {
        let mut values = serde_json::Deserializer::from_str(text).into_iter::<Json>();
        let mut argument = values.next().transpose()?.unwrap_or_default();
        if let Some(list) = argument.as_str().filter(|name| name.starts_with('@')) {
            argument = self.lines_under(list).flat_map(str::split_whitespace).collect();
        }

        let remarks = values.next().transpose()?.map(serde_json::from_value).transpose()?;
        Ok(Terms { demand: serde_json::from_value(json!({kind: argument}))?, remarks: remarks.unwrap_or_default() })
    }
}

/// Where the line before a heading ends, in a generated table. Those are sorted, and too large to read through.
fn bisect(text: &str, wanted: &str) -> Option<usize> {
    let mut range = 0..text.len();
    while !range.is_empty() {
        let middle = range.start.midpoint(range.end);
        let Some(start) = memmem::find(&text.as_bytes()[middle..], b"\n[").map(|offset| middle + offset) else {
            range.end = middle;
            continue;
        };
        let (heading, _) = text[start + 2..].split_once(']')?;
        match heading.cmp(wanted) {
            Ordering::Equal => return Some(start),
            Ordering::Less => range.start = start + 1,
            Ordering::Greater => range.end = middle,
        }
    }
    None
}

fn is_content(line: &str) -> bool {
    !line.is_empty() && !line.starts_with('#')
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::knowledge::constraints::Demand;

    #[test]
    fn every_line_can_be_decoded() {
        for table in &TABLES {
            assert!(!table.source().is_empty(), "a table of {} names no source", table.package);

            let mut is_in_list = false;
            for line in table.text.lines().skip_while(|line| !line.starts_with('[')).filter(|line| is_content(line)) {
                if line.starts_with('[') {
                    is_in_list = line.starts_with("[@");
                } else if !is_in_list {
                    assert_is_sound(&table.constraint(line), line);
                }
            }
        }
    }

    #[test]
    fn every_heading_of_a_generated_table_is_found() {
        for table in TABLES.iter().filter(|table| table.major().is_some()) {
            for (start, _) in table.text.match_indices("\n[") {
                let (heading, _) = table.text[start + 2..].split_once(']').unwrap();
                assert_eq!(bisect(table.text, heading), Some(start), "{heading}");
            }
            assert_eq!(bisect(table.text, &format!("{}:none:None", table.package)), None);
        }
    }

    fn assert_is_sound(constraint: &Constraint, line: &str) {
        let terms = constraint.table.decode(constraint.kind, constraint.text);
        let terms = terms.unwrap_or_else(|error| panic!("{line}: {error}"));

        let pattern = if let Demand::Pattern(pattern) = &terms.demand { Some(pattern) } else { None };
        for pattern in pattern.into_iter().chain(&terms.remarks.shape) {
            regex::Regex::new(&pattern.source).unwrap_or_else(|error| panic!("{line}: {error}"));
        }
        if let Demand::Enum(values) | Demand::EnumAnyCase(values) | Demand::Known(values) = &terms.demand {
            assert!(!values.is_empty(), "{line}");
        }
    }

    #[test]
    fn headings_share_a_section_and_a_type_may_have_several() {
        static TABLE: Table = Table::new(
            "p",
            "source: s\n\n[p:A]\n[p:B]\n# why\na known \"@l\"\n\n[p:Ab]\nb range [1, 2]\n[p:A]\nc x\n[@l]\nx y\nz\n",
        );

        assert_eq!(TABLE.lines_under("p:A").collect::<Vec<_>>(), ["a known \"@l\"", "c x"]);
        assert_eq!(TABLE.constraint("a known \"@l\"").terms().demand.values(), ["x", "y", "z"]);
    }

    #[test]
    fn a_generated_table_holds_only_for_its_major_version() {
        let table = Table::new("p", "source: s\nmajor: 7\n\n");
        let applies_to = |major| table.applies_to(&Owner { package: "p".into(), major, token: "p:A".into() });

        assert_eq!([Some(7), Some(6), None].map(applies_to), [true, false, false]);
    }
}
