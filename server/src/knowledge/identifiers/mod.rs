//! Which identifier an input takes, and which an output gives.
