"""The command line: options in, exit status out."""

import errno
import gc
import os
import signal
import sys
from collections.abc import Sequence
from typing import NoReturn

import click

from fourfold._core.errors import ON_COMMAND_LINE, InputError, printable
from fourfold.cli.commands import program
from fourfold.cli.design_commands import plan, rebalance

BAD_INPUT, BUG, INTERRUPTED, CLOSED_PIPE = 2, 70, 130, 141

program.add_command(plan)
program.add_command(rebalance)


def main(arguments: Sequence[str] | None = None) -> NoReturn:
    # Leaving in good order removes temporary files.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    # For a quicker start: nothing here multiplies large matrices, and imports make many objects but no garbage.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(100_000)
    sys.exit(run(arguments))


def run(arguments: Sequence[str] | None = None) -> int:
    """The exit status. Only a requirement's verdict gives 1 or 3."""
    spelling = ON_COMMAND_LINE.set(True)
    try:
        return int(program.main(arguments, "fourfold", standalone_mode=False, windows_expand_args=False) or 0)
    except InputError as error:
        click.echo(f"Error: {printable(str(error))}", err=True)
        return BAD_INPUT
    except click.ClickException as error:
        error.show()
        return BAD_INPUT
    except (click.Abort, KeyboardInterrupt):
        return INTERRUPTED
    except SystemExit as leaving:
        # click and rich both leave with 1 when the reader of standard output has gone.
        if leaving.code != 1:
            raise
        _discard_output()
        return CLOSED_PIPE
    except Exception as error:
        if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
            click.echo(f"Error: {error.strerror}.", err=True)
            _discard_output()
            return BAD_INPUT
        import traceback

        traceback.print_exc()
        click.echo(
            "This is a bug in fourfold, not a fault in your input. Please report it with the text above.", err=True
        )
        return BUG
    finally:
        ON_COMMAND_LINE.reset(spelling)


def _discard_output() -> None:
    """Python flushes standard output as it leaves, which would fail again."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
