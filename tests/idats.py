"""Write IDAT files, in the layout of a scanner's, and invent arrays to put in them."""

import gzip
import struct

import numpy as np
import polars as pl


def _text(text):
    return bytes([len(text)]) + text.encode()


def idat_bytes(addresses, means, barcode="200000000001", position="R01C01"):
    count, addresses = len(addresses), np.asarray(addresses, "<i4").tobytes()
    fields = {
        1000: struct.pack("<i", count),
        102: addresses,
        103: np.full(count, 50, "<u2").tobytes(),
        104: np.asarray(means, "<u2").tobytes(),
        107: np.full(count, 12, "u1").tobytes(),
        200: struct.pack("<i", count) + addresses,
        400: struct.pack("<i", 0),
        401: _text(""),
        402: _text(barcode),
        403: _text("BeadChip 8x5"),
        404: _text(position),
        **dict.fromkeys(range(405, 411), _text("")),
        300: struct.pack("<i", 1) + b"".join(map(_text, ("1/1/2020 1:00:00 PM", "Scan", "", "iScan", "3.3"))),
    }
    offsets = np.cumsum([16 + 10 * len(fields), *map(len, fields.values())])
    table = b"".join(struct.pack("<HQ", code, offset) for code, offset in zip(fields, offsets, strict=False))
    return b"IDAT" + struct.pack("<qi", 3, len(fields)) + table + b"".join(fields.values())


def write_pair(folder, sample, addresses, green, red, packed=False):
    folder.mkdir(parents=True, exist_ok=True)
    paths = [folder / f"{sample}_{colour}.idat{'.gz' * packed}" for colour in ("Grn", "Red")]
    for path, means in zip(paths, (green, red), strict=True):
        data = idat_bytes(addresses, means)
        path.write_bytes(gzip.compress(data, 1) if packed else data)
    return paths


def invent_manifest(probes, seed=0, type_one=0.3):
    """With positions, so that it serves as --annotation too. The addresses count up from 10,000,000."""
    random, ones = np.random.default_rng(seed), int(type_one * probes)
    addresses, rows = 10_000_000 + random.permutation(probes + ones), random.permutation(probes)
    return pl.DataFrame(
        {
            "probe_id": [f"cg{number:08}" for number in range(probes)],
            "chrom": random.choice(["chr1", "chr2", "chrX", "chrY"], probes, p=[0.45, 0.45, 0.08, 0.02]),
            "pos": 1000 + 50 * np.arange(probes),
            "M": pl.Series(addresses[probes:]).extend_constant(None, probes - ones).gather(rows),
            "U": addresses[:probes],
            "col": np.where(rows < ones, random.choice(["G", "R"], probes), "2"),
        }
    )


def invent_scan(manifest, betas, dead=False, seed=0):
    """Addresses, green and red. Red is the brighter dye, and `dead` probes have only background."""
    random, size = np.random.default_rng(seed), manifest.height + manifest["M"].count()
    total = random.uniform(4000, 12000, len(betas)) * np.logical_not(dead)
    colours, col = random.normal(300, 60, (2, size)).clip(50), manifest["col"].to_numpy()
    u = manifest["U"].to_numpy() - 10_000_000
    m = manifest["M"].fill_null(manifest["U"]).to_numpy() - 10_000_000
    colours[(col == "R").astype(int), m] += betas * total
    colours[(col != "G").astype(int), u] += (1 - betas) * total
    return 10_000_000 + np.arange(size), colours[0].round(), (1.6 * colours[1]).round()
