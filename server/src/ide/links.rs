//! Links from a program to the files that it reads.

use std::path::PathBuf;

use super::View;
use super::components::component_of;
use super::view::DeclarationIn;
use crate::base::{FileId, Span};
use crate::files;

/// Each path that a built-in is given, with the file or folder that it names, if that exists, and each use of a
/// local component, with its file.
pub fn links(view: &View, file: FileId) -> Vec<(Span, PathBuf)> {
    let mut links = Vec::new();
    for DeclarationIn { template, declaration } in view.declarations_in(file) {
        if let Some(component) = component_of(view.project(), declaration)
            && let Some(token) = declaration.resource().and_then(|resource| resource.token.as_ref())
        {
            links.push((token.span, view.source(component.file).path.clone()));
        }

        // Even a component's paths start from the folder of the program that uses it.
        let folder = &view.project().program.as_ref().unwrap_or(template).folder;

        for call in declaration.calls.iter().filter(|call| call.builtin.takes_path()) {
            let argument = &call.arguments[0];
            let Some(written) = argument.string() else { continue };
            let path = files::normalize(&folder.join(&**written));
            if view.files.kind(&path).is_some() {
                links.push((argument.span, path));
            }
        }
    }
    links
}
