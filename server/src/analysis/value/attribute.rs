//! What a value is read from, or waits for.

use std::fmt;
use std::sync::{Arc, OnceLock};

use super::Recipe;
use crate::analysis::state::Identity;
use crate::base::Text;
use crate::schema::{Binding, Member};
use crate::syntax::interpolation::Accessor;

/// A part of something that the program does not spell out, such as a resource's `endpoint`.
#[derive(Clone)]
pub struct Attribute {
    pub of: Supplier,
    pub path: Vec<Accessor>,
    /// In a plan that is compared, how it is computed, if it is not simply read.
    pub recipe: Option<Arc<Recipe>>,
}

#[derive(Clone)]
pub enum Supplier {
    Resource(Arc<Handle>),
    /// By its short token.
    Function(Text),
    Config(Text),
    EncryptedConfig {
        key: Text,
        ciphertext: Text,
    },
    /// A component's input, when the component is checked on its own.
    Input(Text),
    Stack(Text),
    /// The built-in `pulumi` object.
    Pulumi,
    /// An object that may have more fields than can be seen, as the program refers to it.
    OpenObject(Text),
    /// The name of a declaration in a cycle.
    Cycle(Text),
    /// An expression whose fault has been noted.
    Fault,
    UnreadableFile,
    PrintedObject,
    ProviderAnswer,
    JsonWithSecrets,
}

/// A resource's identity.
pub struct Handle {
    /// Its key in the program; for a component's child, `component/child`.
    pub key: Text,
    /// The name in its URN, which unlike the key outlives a rename.
    pub name: Text,
    /// The schema's token, else the written one.
    pub token: Text,
    pub member: Option<Arc<Member>>,
    pub binding: Option<Arc<Binding>>,
    /// Its place among its template's declarations.
    pub declaration: usize,
    /// Whether it exists already, and is only read.
    pub is_read: bool,
    /// Where it stands in the state that a dry run takes as mocks, once its options are known.
    pub identity: OnceLock<Identity>,
}

impl Attribute {
    pub fn then(&self, step: Accessor) -> Self {
        let mut longer = self.clone();
        longer.path.push(step);
        longer
    }

    pub fn resource(&self) -> Option<&Arc<Handle>> {
        if let Supplier::Resource(handle) = &self.of { Some(handle) } else { None }
    }

    pub fn is_of_function(&self) -> bool {
        matches!(self.of, Supplier::Function(_))
    }
}

impl From<Supplier> for Attribute {
    fn from(of: Supplier) -> Self {
        Self { of, path: Vec::new(), recipe: None }
    }
}

/// Saved plans hold this text, so a change to it would show as a change in every one of them.
impl fmt::Display for Attribute {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = match &self.of {
            Supplier::Resource(handle) => handle.name.to_string(),
            Supplier::Function(token) => format!("{token}()"),
            Supplier::Config(key) => format!("config {key}"),
            Supplier::EncryptedConfig { key, .. } => format!("config {key}, which is encrypted"),
            Supplier::Input(name) => format!("input {name}"),
            Supplier::Stack(name) => format!("stack {name}"),
            Supplier::Pulumi => "pulumi".into(),
            Supplier::OpenObject(written) => written.to_string(),
            Supplier::Cycle(name) => format!("{name}, which depends on itself"),
            Supplier::Fault => "an error".into(),
            Supplier::UnreadableFile => "a file that cannot be read here".into(),
            Supplier::PrintedObject => "how the engine prints an object".into(),
            Supplier::ProviderAnswer => "the provider's answer".into(),
            Supplier::JsonWithSecrets => "JSON with secrets in clear".into(),
        };
        for step in &self.path {
            step.append_to(&mut text);
        }
        f.write_str(&text)
    }
}
