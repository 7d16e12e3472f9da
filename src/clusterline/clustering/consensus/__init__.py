"""The parts of `method: auto`: what it looks at, the methods that it tries, and how it chooses."""
