"""Wrong implementations of git-a2a, each the real binary with one fault."""
