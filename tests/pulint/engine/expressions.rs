//! References and strings.
