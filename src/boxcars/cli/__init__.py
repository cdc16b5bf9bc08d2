"""The `boxcars` command."""

import gc
import io
import os
import sys

from boxcars.errors import BoxcarsError


def main() -> None:
    gc.set_threshold(50_000)  # the odds of a long table spend half their time on searches that find none
    import click

    from boxcars.cli.commands import boxcars

    gc.freeze()  # what the imports made is not searched for garbage, which takes a tenth of a short run
    # Nothing here multiplies matrices, and each idle thread of that library reserves memory.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    try:
        # On Windows, click would take 2d6[fire] or 2 * 3 for a pattern of file names.
        boxcars(prog_name="boxcars", windows_expand_args=False)
    except BoxcarsError as error:
        click.echo(f"Error: {error}", err=True)
        sys.exit(2)
