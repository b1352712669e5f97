//! The tests that drive the binary.

mod bad_input;
mod bad_messages;
mod baseline;
mod capabilities;
mod cases;
mod changes;
mod check;
mod comparison;
mod constraints;
mod diff;
mod diff_git;
mod diff_markdown;
mod distribution;
mod editors;
mod engine;
mod environments;
mod eval;
mod eval_against;
mod fix_promises;
mod fixes;
mod formats;
mod house_rules;
mod ide;
mod layers;
mod limits;
mod outputs;
#[cfg(unix)]
mod passed_over;
mod real_programs;
mod references;
mod references_in_editor;
mod registry;
mod registry_identity;
mod registry_login;
mod release_1;
mod schema_commands;
mod schema_files;
mod secrets;
mod server;
#[cfg(unix)]
mod signals;
mod states;
mod structure;
mod support;
mod typing;
mod versions;
