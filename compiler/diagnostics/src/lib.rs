//! Diagnostics as users and tools read them.
