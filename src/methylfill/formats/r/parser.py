"""rdata's parser, made to stream: it takes no memory on a length's word alone, and long vectors wait in a spool."""

import struct
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import IO, Any

import numpy as np
from numpy.typing import DTypeLike, NDArray
from rdata.parser import DEFAULT_ALTREP_MAP, RObject, RObjectInfo, RObjectType
from rdata.parser._parser import BYTECODE_SPECIAL_SET
from rdata.parser._xdr import ParserXDR

from methylfill.core.grid import spans
from methylfill.core.spool import Spool
from methylfill.formats.containers import R_WORKSPACE
from methylfill.text.input_file import InputFile

INT, TWO_INTS = struct.Struct(">i"), struct.Struct(">ii")
NA_INTEGER, LATIN1 = -(1 << 31), 1 << 14
RAW, PACKAGE, BASE_NAMESPACE, UNBOUND = 24, 248, 250, 252
# An empty vector of integers, a namespace, and the global environment.
STAND_INS = {RAW: 13, PACKAGE: 249, BASE_NAMESPACE: 253, UNBOUND: 253}
PIECE = 1 << 20  # Numbers.
LONGEST_STRING, MOST_SHARED_CALLS = 1 << 24, 1 << 20
# rdata has no error class of its own, and checks with assertions.
FAULTS = (AssertionError, ArithmeticError, AttributeError, EOFError, LookupError, RuntimeError, TypeError, ValueError)


@dataclass(frozen=True)
class Numbers:
    """A vector of doubles, integers or logicals."""

    length: int
    between: Callable[[int, int], NDArray[Any]]

    def __len__(self) -> int:
        return self.length

    def read(self, start: int = 0, stop: int | None = None) -> NDArray[np.float64]:
        """With NaN for NA."""
        values = self.between(start, self.length if stop is None else min(stop, self.length))
        with np.errstate(invalid="ignore"):  # R's NA is a signalling NaN.
            return np.where(values == NA_INTEGER, np.nan, values) if values.dtype.kind == "i" else values + 0.0


@dataclass(frozen=True)
class NumbersAsText:
    """`as.character` of numbers, which R has not carried out yet."""

    numbers: Numbers

    def __len__(self) -> int:
        return len(self.numbers)


def _info(kind: RObjectType) -> RObjectInfo:
    return RObjectInfo(type=kind, object=False, attributes=False, tag=False, gp=0, reference=0)


def _sequence(kind: RObjectType) -> Callable[[RObject], tuple[RObjectInfo, Numbers]]:
    def expand(state: RObject) -> tuple[RObjectInfo, Numbers]:
        length, first, step = state.value.read().tolist()
        return _info(kind), Numbers(max(0, int(length)), lambda start, stop: first + step * np.arange(start, stop))

    return expand


ALTREP = dict(DEFAULT_ALTREP_MAP) | {
    b"compact_intseq": _sequence(RObjectType.INT),
    b"compact_realseq": _sequence(RObjectType.REAL),
    b"deferred_string": lambda state: (_info(RObjectType.STR), NumbersAsText(state.value[0].value)),
}


class _Parser(ParserXDR):  # type: ignore[misc]
    def __init__(self, stream: IO[bytes], spool: Spool) -> None:
        super().__init__(memoryview(b""), expand_altrep=True, altrep_constructor_dict=ALTREP)
        self.file, self._spool = stream, spool
        self._unread: list[int] = []

    def parse_string(self, length: int) -> bytes:
        if not 0 <= length <= LONGEST_STRING:
            raise ValueError("a length is impossible")
        if len(data := self.file.read(length)) < length:
            raise EOFError("it ends too early")
        return data

    def parse_int(self) -> int:
        return self._unread.pop() if self._unread else int(INT.unpack(self.parse_string(4))[0])

    def _length(self) -> int:
        if (length := self.parse_int()) == -1:  # Over 2^31 - 1.
            length = int.from_bytes(self.parse_string(8))
        if length < 0:
            raise ValueError("a length is impossible")
        return length

    def _numbers(self, dtype: DTypeLike) -> Numbers:
        native, length = np.dtype(dtype), self._length()
        blocks = (self.parse_string((span.stop - span.start) * native.itemsize) for span in spans(length, PIECE))
        pieces = [self._spool.keep(np.frombuffer(block, native.newbyteorder(">")).astype(native)) for block in blocks]

        def between(start: int, stop: int) -> NDArray[Any]:
            parts = [
                pieces[number].read(slice(max(0, start - number * PIECE), stop - number * PIECE))
                for number in range(start // PIECE, -(-stop // PIECE))
            ]
            return np.concatenate([np.empty(0, native), *parts])

        return Numbers(length, between)

    def parse_double_array(self) -> Numbers:
        return self._numbers(np.float64)

    def parse_nullable_int_array(self) -> Numbers:
        return self._numbers(np.int32)

    parse_nullable_bool_array = parse_nullable_int_array

    def parse_complex_array(self) -> Numbers:
        return self._numbers(np.complex128)

    def _strings(self, length: int, flags: int) -> list[str | None]:
        """As text at once: an object for each of a million probe ids would take ten times as long."""
        strings: list[str | None] = []
        size = self.parse_int()
        while flags & 0xFF == RObjectType.CHAR.value:
            encoding = "latin-1" if flags & LATIN1 else "utf-8"
            strings.append(None if size == -1 else self.parse_string(size).decode(encoding, "replace"))
            if len(strings) == length:
                return strings
            flags, size = TWO_INTS.unpack(self.parse_string(8))
        raise ValueError("a vector of text holds something else")

    def _parse_vector_value(self, references: Any, shared_calls: Any = None) -> list[Any]:
        if not (length := self._length()):
            return []
        if (flags := self.parse_int()) & 0xFF == RObjectType.CHAR.value:
            return self._strings(length, flags)
        self._unread.append(flags)
        return [self.parse_R_object(references, shared_calls) for _ in range(length)]

    def parse_R_object(self, references: Any = None, shared_calls: Any = None, info_int: int | None = None) -> Any:
        """A workspace may hold kinds of object that rdata lacks. None has data of ours, so each gets a stand-in."""
        if info_int is None or RObjectType(info_int) not in BYTECODE_SPECIAL_SET:
            rest, kind = divmod(self.parse_int(), 256)
            if kind == RAW:
                for span in spans(self._length(), PIECE):
                    self.parse_string(span.stop - span.start)
                self._unread.append(0)
            self._unread.append(256 * rest + STAND_INS.get(kind, kind))
            info_int = shared_calls = None  # Or rdata would read a function in bytecode as part of that bytecode.
        return super().parse_R_object(references, shared_calls, info_int)

    def _parse_bytecode(self, references: Any, shared_calls: Any = None) -> Any:
        if shared_calls is None:
            self._unread.append(self.parse_int())
            if self._unread[-1] > MOST_SHARED_CALLS:
                raise ValueError("a length is impossible")
        return super()._parse_bytecode(references, shared_calls)


def parse(file: InputFile, spool: Spool) -> RObject:
    """The one object of an .rds, or the pair list of an .RData's."""
    with file.binary() as stream, warnings.catch_warnings(action="ignore"):
        stream.read(len(R_WORKSPACE[0]) if file.magic.startswith(R_WORKSPACE) else len(b"X\n"))
        parser = _Parser(stream, spool)
        try:
            parsed = parser.parse_all().object
            if stream.read(1):  # Which also makes the decompressor check its sum.
                raise ValueError("something follows its end")
        except (NotImplementedError, RecursionError) as fault:
            raise file.error(
                f"this R file is damaged, or holds what cannot be read outside R ({fault}). "
                "In R, save the betas alone with saveRDS."
            ) from fault
        except FAULTS as fault:
            raise file.error(f"this R file is cut off or damaged ({fault}). Copy or save it again.") from fault
    return parsed
