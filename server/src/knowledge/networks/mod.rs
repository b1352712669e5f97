//! Which inputs hold networks, and their parts.
