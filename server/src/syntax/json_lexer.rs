//! Follows JSON text just far enough to tell strings and nesting.

#[derive(Default)]
pub struct JsonLexer {
    pub is_in_string: bool,
    is_escaped: bool,
    depth: usize,
    pub deepest: usize,
}

impl JsonLexer {
    /// How deep the brackets of a whole text go.
    pub fn nesting(json: &str) -> usize {
        let mut lexer = Self::default();
        lexer.read(json);
        lexer.deepest
    }

    pub fn read(&mut self, text: &str) {
        for byte in text.bytes() {
            match byte {
                _ if self.is_escaped => self.is_escaped = false,
                b'"' => self.is_in_string = !self.is_in_string,
                b'\\' => self.is_escaped = true,
                b'[' | b'{' if !self.is_in_string => self.depth += 1,
                b']' | b'}' if !self.is_in_string => self.depth = self.depth.saturating_sub(1),
                _ => {}
            }
            self.deepest = self.deepest.max(self.depth);
        }
    }
}
