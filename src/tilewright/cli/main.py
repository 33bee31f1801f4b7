"""Runs the `tilewright` command, and turns the way that it ends into an exit status."""

import contextlib
import errno
import os
import sys
import warnings

from tilewright.cli import output
from tilewright.core.errors import FailedCheckError, TilewrightError
from tilewright.core.warning import on_warning
from tilewright.native.notice import on_wait

# As after `| head`. Windows calls that an invalid argument.
_CLOSED_PIPE = (errno.EPIPE, errno.EINVAL) if sys.platform == "win32" else (errno.EPIPE,)


def _run_command() -> None:
    # Imported here, so that a Ctrl-C meanwhile ends as quietly as any other.
    from tilewright.cli.commands import app

    try:
        # The message waits until the exception has let go of whatever filled the memory.
        with contextlib.suppress(MemoryError):
            app(prog_name="tilewright")
            return
    finally:
        # Left to the interpreter's exit, a failure here would be reported as a crash.
        sys.stdout.flush()
    raise TilewrightError("there is not enough memory for this: free some, or ask for less")


def main() -> None:
    # The search has threads of its own and no linear algebra, so BLAS need not start any.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
    output.prepare_streams()
    on_wait(output.note_wait)
    on_warning(output.warn_once)
    try:
        _run_command()
    except TilewrightError as error:
        output.error(error)
        # Amaranth would warn of each part of a design that the error left unused.
        warnings.simplefilter("ignore")
        sys.exit(output.FAILED_CHECK if isinstance(error, FailedCheckError) else output.BAD_INPUT)
    except OSError as error:
        # Standard output has failed, as on a full disk. A normal exit would try it again.
        if error.errno not in _CLOSED_PIPE:
            output.error(error)
        os._exit(1)
    except KeyboardInterrupt:
        sys.exit(output.INTERRUPTED)
