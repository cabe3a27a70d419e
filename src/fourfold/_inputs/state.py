"""The file of a saved accumulator: a first line, a line of JSON, plain arrays, and a checksum. It holds no code."""

import hashlib
import json
import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from fourfold._core.arrays import Array
from fourfold._core.errors import InputError, printable
from fourfold._core.output import whole_file

VERSION = 1
_MARK = b"fourfold accumulator "
_DIGEST = hashlib.sha256().digest_size


def write_state(path: str | os.PathLike[str], header: Mapping[str, Any], arrays: Mapping[str, Array]) -> None:
    def pieces() -> Iterator[Any]:
        little = {name: np.ascontiguousarray(each, each.dtype.newbyteorder("<")) for name, each in arrays.items()}
        listed = [{"name": name, "type": each.dtype.str, "length": len(each)} for name, each in little.items()]
        yield b"%s%d\n" % (_MARK, VERSION)
        yield json.dumps({**header, "arrays": listed}, allow_nan=False).encode() + b"\n"
        yield from (each.view(np.uint8).data for each in little.values())

    digest = hashlib.sha256()
    with whole_file(path) as draft, draft.open("wb") as file:
        for piece in pieces():
            file.write(piece)
            digest.update(piece)
        file.write(digest.digest())
        file.flush()
        os.fsync(file.fileno())


def read_state(path: str | os.PathLike[str]) -> tuple[dict[str, Any], dict[str, Array]]:
    name = f"'{printable(os.fspath(path))}'"
    try:
        with Path(path).expanduser().open("rb") as file:
            first = file.readline(len(_MARK) + 12)
            if not (mark := re.fullmatch(_MARK + rb"([1-9][0-9]*)\n", first)):
                if first.startswith(_MARK) or (first and _MARK.startswith(first)):
                    raise damaged(path)
                raise InputError(f"{name} is not a saved accumulator. Load a file that `Accumulator.save` wrote.")
            if int(mark[1]) > VERSION:
                raise InputError(
                    f"{name} was saved by a newer fourfold, in version {int(mark[1])} of the format, and this one "
                    f"reads up to version {VERSION}. Upgrade fourfold."
                )
            line, rest = file.readline(), memoryview(file.read())
    except InputError:
        raise
    except (OSError, ValueError) as error:
        raise InputError(f"Cannot read {name}: {str(getattr(error, 'strerror', error)).lower()}.") from error
    digest, body = hashlib.sha256(first + line), rest[:-_DIGEST]
    digest.update(body)
    if digest.digest() != rest[-_DIGEST:]:
        raise damaged(path)
    try:
        header, arrays, start = json.loads(line), {}, 0
        for each in header.pop("arrays"):
            if not re.fullmatch("[<|][iuf][1248]", each["type"]):
                raise damaged(path)
            stored = np.frombuffer(body, each["type"], each["length"], start)
            arrays[each["name"]], start = stored.astype(stored.dtype.newbyteorder("=")), start + stored.nbytes
    except (ValueError, TypeError, KeyError, AttributeError) as error:
        raise damaged(path) from error
    return header, arrays


def damaged(path: str | os.PathLike[str]) -> InputError:
    return InputError(
        f"The saved accumulator '{printable(os.fspath(path))}' is damaged or cut short. Load an earlier copy, or feed "
        "its batches again."
    )
