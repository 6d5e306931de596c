"""Fill missing DNA-methylation values and score epigenetic clocks."""

__version__ = "0.1.0"
