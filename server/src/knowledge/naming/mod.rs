//! What clouds demand of physical names.
