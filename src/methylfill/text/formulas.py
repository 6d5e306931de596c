"""Keep text from running as a formula in a spreadsheet, in a way that reading undoes."""

import polars as pl

# Apostrophes already there count too, so that exactly one is added and removed.
FORMULA = r"^'*\s*[=+\-@]"
# Strands, genotypes and signed numbers start like formulas, and can do no harm.
HARMLESS = r"^'*\s*([+\-/]+|[+\-](\d+\.?\d*|\.\d+)([eE][+\-]?\d+)?)\s*$"


def _risky(text: pl.Expr) -> pl.Expr:
    return text.str.contains(FORMULA) & ~text.str.contains(HARMLESS)


def guard(text: pl.Expr) -> pl.Expr:
    return pl.when(~_risky(text)).then(text).otherwise("'" + text)


def unguard(text: pl.Expr) -> pl.Expr:
    return pl.when(text.str.starts_with("'") & _risky(text)).then(text.str.slice(1)).otherwise(text)
