//! Every limit that pulint enforces. `docs/limits.md` states them for users.

const MIB: usize = 1024 * 1024;

/// A program, stack, settings or mocks file, or one read by a built-in.
pub const FILE_BYTES: usize = 16 * MIB;
/// The entries, items, comments and steps of references in one file. Each takes up to a few KB while it is checked.
pub const FILE_PARTS: usize = 250_000;
/// All the files of one project together.
pub const PROJECT_BYTES: usize = 64 * MIB;
/// The parts of those files, with their aliases written out.
pub const PROJECT_PARTS: usize = 500_000;
/// A `.gitignore`.
pub const IGNORE_FILE_BYTES: usize = MIB;
/// Levels of YAML nesting. tree-sitter-yaml aborts at 254, and counts an unindented list as a level of its own.
pub const NESTING: usize = 100;
/// One value with everything it refers to written out.
pub const VALUE_BYTES: usize = 32 * MIB;
/// All values of one program together.
pub const PROGRAM_BYTES: usize = 256 * MIB;
/// What evaluation keeps of one project: of every stack, and of every use of a component.
pub const ANALYSIS_BYTES: usize = 1024 * MIB;
/// What it keeps of further stacks at once, where they may take turns.
pub const TURN_BYTES: usize = 32 * MIB;
/// The trees of all JSON that one project writes in strings.
pub const DOCUMENT_BYTES: usize = 128 * MIB;
/// The findings of one rule in one project, counted for each stack.
pub const RULE_FINDINGS: usize = 25_000;
/// Levels of a value built up through variables.
pub const VALUE_NESTING: usize = 200;
/// Components that use components.
pub const COMPONENT_NESTING: usize = 16;
/// A provider schema, unpacked.
pub const SCHEMA_BYTES: usize = 512 * MIB;
/// Room for the recursion that the nesting limits allow.
pub const STACK_BYTES: usize = 16 * MIB;

/// A size for a message, such as `16 MiB`.
pub fn describe(bytes: usize) -> String {
    format!("{} MiB", bytes / MIB)
}
