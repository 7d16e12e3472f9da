"""What `init` can tell of an unknown table. Each module makes one kind of guess."""
