"""What to say when the address of a page or a gateway cannot be had."""

import os

import gamenet


def cannot_listen(host: str, port: int, error: OSError) -> gamenet.Error:
    # Python's own text for a failed bind repeats the address. A failed look-up has a negative number, and its own text.
    cause = os.strerror(error.errno) if error.errno and error.errno > 0 else error.strerror or error
    return gamenet.Error(f"cannot listen on {host}:{port}: {cause}; choose another address with --listen")
