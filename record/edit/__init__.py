"""The only code that writes entries: splice, read back, replace atomically."""
