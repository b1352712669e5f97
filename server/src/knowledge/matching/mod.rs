//! Which names and selectors must match what.
//!
//! A path is property names joined by `.`. Lists and JSON documents are passed through, and a last step of `#` stands
//! for the keys of a map. A path that starts with `/` starts at the resource's inputs.

mod aws;
mod azure;
mod gcp;
mod kubernetes;

pub use kubernetes::{
    CEILINGS, OPTIONAL, POD_LABELS, POD_MAKERS, POD_NAMESPACE, POD_PORT_NAMES, POD_PORTS, POD_TEMPLATES, SELECTORS,
    TEMPLATED,
};

/// What is known of the packages that may be meant by a type's token.
pub fn of(token: &str) -> Option<&'static Matches> {
    match token.split(':').next()? {
        "aws" | "aws-native" => Some(&aws::MATCHES),
        "azure" => Some(&azure::MATCHES),
        "gcp" => Some(&gcp::MATCHES),
        "kubernetes" => Some(&kubernetes::MATCHES),
        _ => None,
    }
}

pub struct Matches {
    pub references: &'static [Reference],
    pub links: &'static [Link],
    pub siblings: &'static [Siblings],
}

/// An object in the inputs of one type of resource.
pub struct Place {
    /// The short token.
    pub kind: &'static str,
    pub path: &'static str,
}

/// Names that must be among others of the same resource.
pub struct Reference {
    pub places: &'static [Place],
    /// The objects, from each place, at which the other paths start.
    pub holders: &'static [&'static str],
    pub names: Names,
}

/// Names that must be among those of another resource, which the holder refers to.
pub struct Link {
    pub places: &'static [Place],
    pub holders: &'static [&'static str],
    /// The path from the holder to what tells the other resource.
    pub by: &'static str,
    pub target: Target,
    /// Their `among` and `unless` start at the other resource.
    pub names: &'static [Names],
}

pub struct Target {
    pub kinds: &'static [&'static str],
    /// Without it, only a reference tells the resource.
    pub address: Option<Address>,
}

/// The paths of a resource's name, and of the space in which that name is its own.
pub struct Address {
    pub name: &'static str,
    pub space: &'static str,
}

pub struct Names {
    pub uses: &'static [&'static str],
    pub among: &'static [&'static str],
    /// What is named, as in "names no volume".
    pub noun: &'static str,
    /// Paths that declare more than can be seen.
    pub unless: &'static [&'static str],
    /// Whether a miss surely stops the deployment.
    pub is_refused: bool,
    /// Whether a use is wrong even when nothing at all is declared.
    pub needs_declarations: bool,
    /// Whether a number stands for itself, and so needs no declaration.
    pub takes_numbers: bool,
    /// Words that mean something else than a name, and so need none either.
    pub reserved: &'static [&'static str],
    /// What must use each declared name, if something must.
    pub required_user: Option<&'static str>,
}

/// Names that must differ from each other.
pub struct Siblings {
    pub places: &'static [Place],
    pub holders: &'static [&'static str],
    pub lists: &'static [&'static str],
    pub key: &'static str,
    pub noun: &'static str,
    pub is_refused: bool,
    /// Whether only an item that is alone may lack the key.
    pub several_need_keys: bool,
}

/// Two maps of Kubernetes quantities, of which the first must not exceed the second under any key.
pub struct Ceiling {
    pub places: &'static [Place],
    pub holders: &'static [&'static str],
    pub lower: &'static str,
    pub upper: &'static str,
}

/// A selector that must match the labels of the template beside it.
pub struct Templated {
    pub kinds: &'static [&'static str],
    pub selector: &'static str,
    pub labels: &'static str,
}

/// A selector of the pods of other resources.
pub struct Selector {
    pub kind: &'static str,
    pub labels: &'static str,
    /// Set for what sends traffic to the pods: the ports that it sends it to.
    pub ports: Option<&'static str>,
}

/// As `holders`: the place itself.
const ITSELF: &[&str] = &[""];

const fn at(kind: &'static str, path: &'static str) -> Place {
    Place { kind, path }
}

const fn root(kind: &'static str) -> Place {
    at(kind, "")
}

impl Reference {
    const fn at(places: &'static [Place], names: Names) -> Self {
        Self { places, holders: ITSELF, names }
    }
}

impl Names {
    const fn refused(noun: &'static str, uses: &'static [&'static str], among: &'static [&'static str]) -> Self {
        Self { is_refused: true, ..Self::doubted(noun, uses, among) }
    }

    const fn doubted(noun: &'static str, uses: &'static [&'static str], among: &'static [&'static str]) -> Self {
        Self {
            uses,
            among,
            noun,
            unless: &[],
            is_refused: false,
            needs_declarations: false,
            takes_numbers: false,
            reserved: &[],
            required_user: None,
        }
    }
}

impl Siblings {
    const fn named(noun: &'static str, places: &'static [Place], lists: &'static [&'static str]) -> Self {
        Self { places, holders: ITSELF, lists, key: "name", noun, is_refused: true, several_need_keys: false }
    }
}
