"""Writing matrices, tables and arrays."""
