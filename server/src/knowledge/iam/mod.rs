//! What IAM demands of a policy.
