//! The dry run's values in the corners, each as the engine has it.

mod builtins;
mod components;
mod config;
mod expressions;
mod resources;
