//! Resources and their options.
