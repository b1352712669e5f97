//! Snippets: items that write several lines, with stops for the cursor.

use super::Completer;
use super::token::TokenForm;
use crate::schema::{Member, MemberKind};

impl Completer<'_> {
    /// A token with its required inputs below it, unless the program has some already.
    pub(super) fn with_required_inputs(&self, label: &str, member: &Member, form: TokenForm) -> Option<String> {
        let section = if member.kind == MemberKind::Function { "arguments" } else { "properties" };
        let required: Vec<_> = member.inputs.properties.iter().filter(|property| property.is_required).collect();
        if required.is_empty() || !self.has_room_for(section) {
            return None;
        }

        let source = self.view.source(self.cursor.word.file);
        let line = &source.text[source.line_at(self.cursor.word.start)];
        let margin = " ".repeat(dashes_width(line));
        let indent = " ".repeat(source.indent_width());

        let mut snippet = match form {
            TokenForm::Value(_) => format!("{}\n{margin}{section}:", escape(label)),
            TokenForm::ShortInvoke => format!("{}:", escape(label)),
        };
        for (index, property) in required.iter().enumerate() {
            snippet.push_str(&format!("\n{margin}{indent}{}: ${}", escape(&property.name), index + 1));
        }
        Some(snippet)
    }

    fn has_room_for(&self, section: &str) -> bool {
        let can_add_lines = !self.is_in_flow() && !self.cursor.is_quoted && !self.cursor.has_colon;
        can_add_lines && self.is_absent(section) && self.is_absent("get")
    }
}

/// The width of the lists' dashes that start a line, which the editor does not count as indentation.
fn dashes_width(line: &str) -> usize {
    line.trim_start().len().saturating_sub(line.trim_start_matches([' ', '-']).len())
}

fn escape(text: &str) -> String {
    text.replace('\\', "\\\\").replace('$', "\\$").replace('}', "\\}")
}
