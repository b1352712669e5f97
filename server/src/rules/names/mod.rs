//! The names that resources get in their clouds.

mod claims;
mod holders;
mod invalid_name;
mod name_collision;

pub use holders::NameHolders;

use super::{Resource, RuleAndCheck};
use crate::knowledge::naming::{self, Naming};

pub const RULES: &[RuleAndCheck] =
    &[(&invalid_name::RULE, invalid_name::check), (&name_collision::RULE, name_collision::check)];

/// How a resource is named, unless it is imported, and so has its name already.
fn naming_of(resource: Resource) -> Option<&'static Naming> {
    if resource.instance.option("import").is_some() {
        return None;
    }
    naming::of(resource.kind())
}
