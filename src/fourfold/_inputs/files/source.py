"""A path or standard input as a plain file that can be read more than once."""

import codecs
import importlib
import io
import os
import re
import shutil
import stat
import sys
import tempfile
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import IO, Literal

from fourfold._core.errors import InputError, option, printable, shown

Format = Literal["parquet", "workbook", "json", "text"]
_STANDARD_INPUT: weakref.WeakKeyDictionary[object, "Source"] = weakref.WeakKeyDictionary()
_PACKED = {b"\x1f\x8b": "gzip", b"BZh[1-9]1AY&SY": "bz2", b"\xfd7zXZ\x00": "lzma"}


class Scratch:
    """A private temporary folder, made when first used and removed with its last user, or at exit."""

    @cached_property
    def folder(self) -> Path:
        folder = tempfile.mkdtemp(prefix="fourfold-")
        weakref.finalize(self, shutil.rmtree, folder, ignore_errors=True)
        return Path(folder)

    def file(self) -> Path:
        return self.folder / os.urandom(6).hex()


class Source(os.PathLike[str]):
    """An opened input. Pass it in place of its path to read a pipe twice."""

    def __init__(self, given: str | os.PathLike[str]) -> None:
        self.given = os.fsdecode(given)
        piped = given == "-"
        self.name = "standard input" if piped else f"'{printable(self.given)}'"
        self.scratch = Scratch()
        if not self.given or "\0" in self.given:
            raise InputError(f"There is no file {self.name}.")
        with self.reading():
            self.path = Path() if piped else Path(os.path.expanduser(self.given)).absolute()  # noqa: PTH111
            self.files: tuple[Path, ...] = (Path("/dev/stdin") if piped else self.path,)
            mode = stat.S_IFIFO if piped else self.path.stat().st_mode
            if stat.S_ISDIR(mode):
                self.files = self._parquet_files()
                return
            if piped and (sys.stdin is None or sys.stdin.isatty()):
                raise InputError("Nothing is piped to standard input. Name a file.")
            if stat.S_ISCHR(mode) or stat.S_ISBLK(mode):
                raise InputError(f"Cannot read {self.name}: it is a device. Name a file.")
            if piped:
                self._keep(sys.stdin.buffer if hasattr(sys.stdin, "buffer") else io.BytesIO(sys.stdin.read().encode()))
            elif not stat.S_ISREG(mode):
                with self.path.open("rb") as pipe:
                    self._keep(pipe)
            self._unpack()

    def __fspath__(self) -> str:
        return self.given

    @staticmethod
    def of(data: str | os.PathLike[str]) -> "Source":
        if isinstance(data, Source):
            return data
        if data != "-" or sys.stdin is None:
            return Source(data)
        if sys.stdin not in _STANDARD_INPUT:
            _STANDARD_INPUT[sys.stdin] = Source(data)
        return _STANDARD_INPUT[sys.stdin]

    def format(self, encoding: str | None) -> Format:
        """By the content, as standard input has no name and many a .xls file is text."""
        if self.path.is_dir():
            return "parquet"
        start = self.start(4096)
        if start.startswith((b"PAR1\x15", b"PAR1\x00")) or (start[:4] == b"PAR1" and self.given.endswith(".parquet")):
            return "parquet"
        if start.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
            return "workbook"
        text = start.decode(_codec(encoding), "ignore")
        return "json" if re.match(r'\ufeff?\s*(\[\s*)?\{\s*["}]|\s*\[\s*\]\s*$', text) else "text"

    def start(self, size: int) -> bytes:
        with self.path.open("rb") as file:
            return file.read(size)

    def in_utf8(self, encoding: str | None, *, without_mark: bool = False) -> Path:
        """The file as UTF-8, written anew if it is in another encoding or has an unwanted byte-order mark."""
        codec = _codec(encoding)
        if codec == "utf-8-sig" and not (without_mark and self.start(3) == codecs.BOM_UTF8):
            return self.path
        copy = self.scratch.file()
        with self.path.open(encoding=codec, newline="") as old, copy.open("w", encoding="utf-8", newline="") as new:
            new.write(old.read(1).removeprefix("\ufeff"))
            shutil.copyfileobj(old, new)
        return copy

    @contextmanager
    def reading(self, encoding: str | None = None) -> Iterator[None]:
        """Turns the system's and the decoder's errors into refusals."""
        try:
            yield
        except UnicodeError as error:
            raise self.not_text(encoding) from error
        except FileNotFoundError as error:
            url = " fourfold reads local files only: download it first." * ("://" in self.given)
            raise InputError(f"There is no file {self.name}.{url}") from error
        except OSError as error:
            raise InputError(f"Cannot read {self.name}: {str(error.strerror or error).lower()}.") from error

    def not_text(self, encoding: str | None) -> InputError:
        return InputError(
            f"Cannot read {self.name} as {encoding or 'UTF-8'} text. Save it as UTF-8, or name its encoding, such as"
            f" {option('encoding', 'cp1252')} (Excel's CSV on Windows) or {option('encoding', 'utf-16')}."
        )

    def _keep(self, stream: IO[bytes]) -> None:
        copy = self.scratch.file()
        with copy.open("wb") as file:
            shutil.copyfileobj(stream, file, 1 << 20)
        self.path = copy

    def _unpack(self) -> None:
        start = self.start(10)
        for magic, module in _PACKED.items():
            if re.match(magic, start):
                try:
                    with importlib.import_module(module).open(self.path) as packed:
                        self._keep(packed)
                except Exception as error:  # each module has errors of its own for a damaged file
                    raise InputError(f"Cannot unpack {self.name}: {error}.") from error

    def _parquet_files(self) -> tuple[Path, ...]:
        def fail(error: OSError) -> None:
            raise error

        files = []
        for folder, inner, names in os.walk(self.path, onerror=fail, followlinks=True):
            if "_delta_log" in inner:
                raise InputError(
                    f"{self.name} is a Delta table, whose files may hold deleted rows. Export it to Parquet."
                )
            # Spark and Hive keep their own records in names that start with these.
            inner[:] = sorted(name for name in inner if not name.startswith(("_", ".")) or "=" in name)
            for file in (Path(folder, name) for name in sorted(names) if not name.startswith(("_", "."))):
                if file.is_file():
                    with file.open("rb") as opened:
                        if opened.read(4) == b"PAR1" or file.suffix == ".parquet":
                            files.append(file)
        if not files:
            raise InputError(f"{self.name} is a folder with no Parquet files. Name a file.")
        return tuple(files)


def _codec(encoding: str | None) -> str:
    try:
        b"a".decode(encoding or "utf-8", "ignore")
    except (LookupError, ValueError) as error:
        raise InputError(f"{option('encoding')} is {shown(encoding)}, which is no known text encoding.") from error
    name = codecs.lookup(encoding or "utf-8").name
    return "utf-8-sig" if name == "utf-8" else name
