"""The stages: each reads its inputs, calls the floors below and writes its outputs."""
