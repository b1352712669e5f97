//! Built-ins, and the functions of `std`.
