"""The `subpixel` program: what concerns the whole process, around the command line in `cli`."""

import os
import signal
import sys

INTERRUPTED = 128 + signal.SIGINT  # The status that a shell gives.


def main() -> None:
    # NumPy's OpenBLAS would reserve memory for a thread on each core, and we have no use for them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    interrupted = False

    def interrupt(*_: object) -> None:
        nonlocal interrupted
        interrupted = True
        raise KeyboardInterrupt

    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:  # Not in a background job.
        signal.signal(signal.SIGINT, interrupt)
    try:
        from subpixel import cli

        cli.main()
    except (KeyboardInterrupt, Exception):
        # Ctrl-C in the middle of a library's import may come out as an error of any type.
        if not interrupted:
            raise
        sys.exit(INTERRUPTED)


if __name__ == "__main__":
    main()
