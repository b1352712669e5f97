//! Which names and selectors must match what.
