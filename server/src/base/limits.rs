//! Every limit that pulint enforces. `docs/limits.md` states them for users.

const MIB: usize = 1024 * 1024;

/// A program, stack, settings or mocks file, or one read by a built-in.
pub const FILE_BYTES: usize = 16 * MIB;
/// Levels of YAML nesting. tree-sitter-yaml aborts at 254, and counts an unindented list as a level of its own.
pub const NESTING: usize = 100;
/// One value with everything it refers to written out.
pub const VALUE_BYTES: usize = 32 * MIB;
/// All values of one program together.
pub const PROGRAM_BYTES: usize = 256 * MIB;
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
