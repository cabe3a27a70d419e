"""Files written whole or not at all, and never over an input."""

import os
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from fourfold._core.errors import InputError, printable, shown
from fourfold._core.wording import joined

FIGURE_ENDINGS = (".svg", ".png", ".pdf")
_USUAL = [".html", ".docx", ".pdf", ".xlsx", ".md", ".tex", ".svg", ".png", ".json", ".csv"]
ENDINGS = joined(_USUAL, "or")


def ending_of(path: str | os.PathLike[str]) -> str:
    """The ending of a report's name, which tells its format."""
    ending = Path(path).suffix.lower()
    if ending not in (*_USUAL, ".htm", ".markdown"):
        raise InputError(
            f"Cannot tell what kind of report {shown(os.fspath(path))} should be. End its name with {ENDINGS}."
        )
    return ending


def check_folder(path: str) -> None:
    """Refuses a path with a mistyped folder, which can be done before any long work."""
    try:
        Path(path).expanduser().parent.stat()
    except (OSError, ValueError, RuntimeError) as error:
        raise _cannot_write(printable(path), error) from error


@contextmanager
def whole_file(path: str | os.PathLike[str], inputs: Iterable[Path] = ()) -> Iterator[Path]:
    """Yields a path to write to. Only when the block ends well does that file take the place of `path`."""
    name = printable(os.fspath(path))
    try:
        target = Path(os.path.realpath(Path(path).expanduser()))
        if target.exists() and not target.is_file():
            raise InputError(f"Cannot write '{name}': it is a folder or a device. Name a file.")
        if target.exists() and any(each.exists() and target.samefile(each) for each in inputs):
            raise InputError(f"Will not write over the input '{name}'. Choose another name for the output.")
        draft = target.with_name(f".fourfold-{os.urandom(6).hex()}{''.join(target.suffixes[-2:])[-16:]}")
        draft.touch(exist_ok=False)
    except InputError:
        raise
    except (OSError, ValueError, RuntimeError) as error:
        raise _cannot_write(name, error) from error
    try:
        if target.exists():
            draft.chmod(stat.S_IMODE(target.stat().st_mode))
        yield draft
        draft.replace(target)
    except OSError as error:
        raise _cannot_write(name, error) from error
    finally:
        draft.unlink(missing_ok=True)


def _cannot_write(name: str, error: Exception) -> InputError:
    cause = "its folder does not exist" if isinstance(error, FileNotFoundError) else getattr(error, "strerror", error)
    return InputError(f"Cannot write '{name}': {str(cause or error).lower()}.")
