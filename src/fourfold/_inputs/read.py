"""The one door to all readers."""

import os
from collections.abc import Sequence

from fourfold._inputs.columns import Columns, FileOptions, Wanted
from fourfold._inputs.frames import read_frame
from fourfold._inputs.sequences import read_sequences


def read(wanted: Sequence[Wanted], data: object | None, options: FileOptions, *, tally: bool = True) -> Columns:
    """The wanted columns of sequences, a frame or a file.

    With `tally=False`, all rows come into memory, apart and in order. Otherwise an engine may add them up.
    """
    if data is None:
        return read_sequences(wanted, options, tally=tally)
    if isinstance(data, str | os.PathLike):
        from fourfold._inputs.files import read_file

        return read_file(wanted, data, options, tally=tally)
    return read_frame(wanted, data, options, tally=tally)
