//! One thing that completion offers.

use std::sync::Arc;

use crate::base::Span;
use crate::ide::Docs;
use crate::schema::Property;

pub struct Item {
    pub label: String,
    pub kind: ItemKind,
    pub detail: String,
    /// What accepting it writes.
    pub text: String,
    /// In place of `text`, for editors that take snippets. Later lines are indented from the cursor's line.
    pub snippet: Option<String>,
    pub docs: Option<Docs>,
    pub is_deprecated: bool,
    /// What typed text is held against, if not the label.
    pub filter: Option<String>,
    /// Whether there is more to offer where it leaves the cursor.
    pub leads_on: bool,
    pub indentation: Option<Indentation>,
}

/// A change to the indentation of the cursor's line, made before an item is written.
pub struct Indentation {
    pub span: Span,
    /// How many stand in its place.
    pub blanks: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub enum ItemKind {
    Keyword,
    Property,
    Value,
    Package,
    Resource,
    Function,
    Variable,
    /// Structure, with holes for values.
    Outline,
    File,
    Folder,
}

impl Item {
    /// An item that writes its label.
    pub(super) fn new(label: impl Into<String>, kind: ItemKind) -> Self {
        let label = label.into();
        Self {
            text: label.clone(),
            label,
            kind,
            detail: String::new(),
            snippet: None,
            docs: None,
            is_deprecated: false,
            filter: None,
            leads_on: false,
            indentation: None,
        }
    }

    pub(super) fn of_property(property: &Arc<Property>) -> Self {
        let required = if property.is_required { ", required" } else { "" };
        Self {
            detail: format!("{}{required}", property.ty),
            docs: Some(Docs::Property(property.clone())),
            is_deprecated: property.deprecation.is_some(),
            ..Self::new(&*property.name, ItemKind::Property)
        }
    }
}
