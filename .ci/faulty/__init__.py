"""Stand-ins for git-a2a: the real binary with a fault, with a stub, or in another style."""
