"""A file's content as UTF-8 lines, whatever its name, compression and encoding."""

import io
import os
from collections.abc import Generator, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import IO, Any, Self, cast

from xopen import xopen

from methylfill.core import limits
from methylfill.core.errors import MethylfillError

HEAD_BYTES = 1 << 20
BLOCK_BYTES = 12 << 20
MAGIC_BYTES = 512
ENCODINGS = ["utf_8", "utf_16", "cp1252"]  # In order of preference.


class _AsUtf8(io.RawIOBase):
    def __init__(self, text: IO[str]) -> None:
        self._text = text

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._text.read(len(buffer) // 4).encode()
        buffer[: len(data)] = data
        return len(data)


@dataclass(frozen=True)
class InputFile:
    path: Path
    name: str | None = None  # What the user calls the file, where its path says nothing.
    content: bytes | None = None  # Read in place of the file: a worksheet, as text.
    other_sheets: tuple[str, ...] = ()  # Those that look like data too.

    @classmethod
    def in_memory(cls, name: str) -> Self:
        """Stands for data that have no file, in messages."""
        return cls(Path(), name)

    @property
    def label(self) -> str:
        """For messages."""
        return self.name or str(self.path)

    @property
    def file_name(self) -> str:
        """For results, which get shared: no folders."""
        return self.name or self.path.name

    def error(self, message: str, line: int | None = None) -> MethylfillError:
        return MethylfillError(f"{self.label}{'' if line is None else f', line {line}'}: {message}")

    @contextmanager
    def _decompressed(self) -> Iterator[IO[bytes]]:
        if self.content is not None:
            yield io.BytesIO(self.content)
            return
        if self.path.exists() and not self.path.is_file():
            raise self.error("this is a folder, a pipe or a device. Give a regular file.")
        with ExitStack() as stack:
            try:
                # By its descriptor: xopen would trust the extension of a file that has a name.
                raw = stack.enter_context(os.fdopen(os.open(self.path, os.O_RDONLY), "rb"))
            except OSError as fault:
                raise self.error(f"cannot be read: {fault.strerror}. Check the path and its permissions.") from fault
            yield stack.enter_context(xopen(raw, "rb", threads=0))

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except MethylfillError:
            raise
        except UnicodeError as fault:
            raise self.error("the text is in no one encoding. Save the file again as UTF-8.") from fault
        except Exception as fault:  # Each decompressor has error classes of its own.
            raise self.error(
                f"the file is cut off or damaged ({fault}). Download or copy it again.", self._last_line()
            ) from fault

    def _last_line(self) -> int | None:
        """The line at which a damaged file stops being readable. A binary file has none."""
        line = 0
        with self._decompressed() as stream, suppress(Exception):
            while data := cast(io.BufferedIOBase, stream).read1(4096):  # `read` drops what came before a fault.
                if b"\0\0\0" in data:
                    return None
                line = max(line, 1) + data.count(b"\n")
        return line or None

    @contextmanager
    def binary(self) -> Iterator[IO[bytes]]:
        """After decompression, for a reader whose own faults are MethylfillErrors."""
        with self._decompressed() as stream, self._reading():
            yield stream

    def read_bytes(self, most: int) -> bytes:
        """The first so many, after decompression."""
        with self.binary() as stream:
            # In blocks, since one large request takes its memory at once, whatever the file holds.
            blocks = []
            while most and (block := stream.read(min(most, HEAD_BYTES))):
                blocks.append(block)
                most -= len(block)
            return b"".join(blocks)

    @cached_property
    def magic(self) -> bytes:
        """Enough of the start to tell a binary format. Thousands of these may be kept."""
        return self.read_bytes(MAGIC_BYTES)

    @cached_property
    def head(self) -> bytes:
        """The first bytes after decompression."""
        head = self.read_bytes(HEAD_BYTES)
        if not head.strip():
            raise self.error("the file is empty. Check the step that made it.")
        return head

    @cached_property
    def encoding(self) -> str | None:
        """None for a file that is not text."""
        from charset_normalizer import from_bytes

        head = self.head
        if len(head) == HEAD_BYTES:
            # Do not end inside a character.
            head = head[: len(head.rstrip(bytes(range(128, 256)))) // 2 * 2].rstrip(bytes(range(128, 256)))
        matches = from_bytes(head, cp_isolation=ENCODINGS, threshold=float("inf"), preemptive_behaviour=False)
        return min((match.encoding for match in matches), key=ENCODINGS.index, default=None)

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        """UTF-8 with no byte-order mark, in lines that end in LF or CRLF."""
        if self.encoding is None:
            raise self.error("this is not a text table. Give a TSV, CSV, Excel, Parquet or h5ad file.")
        with self._decompressed() as stream:
            if self.encoding == "utf_8" and (b"\n" in self.head or b"\r" not in self.head):
                stream.read(3 * self.head.startswith(b"\xef\xbb\xbf"))
                yield stream
            else:
                with io.TextIOWrapper(stream, self.encoding.replace("utf_8", "utf_8_sig")) as text:
                    yield io.BufferedReader(_AsUtf8(text))

    def _rest_of_line(self, stream: IO[bytes], already: int = 0, number: int | None = None) -> bytes:
        with self._reading():
            line = stream.readline(max(1, limits.MAX_LINE_BYTES + 1 - already))
        if already + len(line) > limits.MAX_LINE_BYTES:
            raise self.error(
                f"a line is longer than {limits.MAX_LINE_BYTES >> 20} MiB, which is the limit. "
                "Save the matrix with a row per CpG.",
                number,
            )
        return line

    def lines(self) -> Generator[str]:
        with self.open() as stream:
            number = 1
            while line := self._rest_of_line(stream, number=number):
                try:
                    text = line.decode()
                except UnicodeError as fault:
                    raise self.error("this is not UTF-8 text. Save the file again as UTF-8.", number) from fault
                yield text
                number += 1

    def blocks(self, start: int) -> Iterator[bytes]:
        """Runs of whole lines, from this line on."""
        with self.open() as stream:
            for _ in range(start - 1):
                self._rest_of_line(stream)
            while True:
                with self._reading():
                    block = stream.read(BLOCK_BYTES)
                if not block:
                    return
                yield block + self._rest_of_line(stream, len(block) - 1 - block.rfind(b"\n"))
