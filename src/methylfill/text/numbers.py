"""Numbers and missing values as people write them."""

import re

import polars as pl

MISSING = frozenset(
    {"", ".", "NA", "na", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NAN", "null", "NULL", "Null", "None"}
)
NUMBER = re.compile(r"[<+\-−]?\s*(\d+[.,]?\d*|[.,]\d+)([eE][+\-]?\d+)?\s*%?|[+\-]?(?i:inf(inity)?)")
GROUPED = r"\d{1,3}([,.'\s]\d{3})+"


def is_number(cell: str) -> bool:
    return NUMBER.fullmatch(cell) is not None


def is_fraction(cell: str) -> bool:
    """Whether this is a number, and not a whole one."""
    return is_number(cell) and re.search(r"[.,]\d*[1-9]|[eE]-", cell) is not None


def clean_text(text: pl.Expr, missing: frozenset[str] = MISSING - {"None"}) -> pl.Expr:
    """Text without its padding, and null for any spelling of a missing value. None may be a treatment."""
    stripped = text.str.strip_chars("\0").str.strip_chars()
    return pl.when(~stripped.is_in(sorted(missing))).then(stripped)


def to_number(text: pl.Expr) -> pl.Expr:
    """Float64, or null where the text is no number. A comma is a decimal comma; `<1E-16` is its bound."""
    plain = text.str.normalize("NFKC").str.replace_many({",": ".", "−": "-"}).str.strip_chars_start("< ")
    number = plain.str.strip_suffix("%").str.strip_chars().cast(pl.Float64, strict=False)
    return pl.when(plain.str.ends_with("%")).then(number / 100).otherwise(number)


def to_integer(text: pl.Expr) -> pl.Expr:
    """Int64, or null where the text is no whole number. Digits may be grouped in threes."""
    plain = text.str.strip_chars().str.replace(r"[.,]00?$", "")
    number = to_number(
        pl.when(plain.str.contains(f"^{GROUPED}$") & ~plain.str.starts_with("0"))
        .then(plain.str.replace_all(r"\D", ""))
        .otherwise(plain)
    )
    return pl.when(number == number.round()).then(number.cast(pl.Int64, strict=False))
