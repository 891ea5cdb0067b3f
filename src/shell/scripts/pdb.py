"""Stands before Python's own pdb, which does not search PATH, to give it the binary's path."""

import os
import shutil
import sys


def with_real_path(arguments: list) -> list:
    binary: str = os.environ.get("CASEBOOK_BIN", "")
    name: str = os.path.basename(binary)
    names: list = [shutil.which(name), None if os.path.exists(name) else name]
    index: int = 1
    while index < len(arguments) and arguments[index].startswith("-"):
        if arguments[index] == "-m":
            return arguments
        index += 2 if arguments[index] in ("-c", "--command") else 1
    if index < len(arguments) and arguments[index] in names:
        return arguments[:index] + [binary] + arguments[index + 1 :]
    return arguments


sys.path[:] = [folder for folder in sys.path if folder != os.path.dirname(__file__)]
# Whoever imports this module gets the one that takes its place here.
sys.modules.pop("pdb", None)
import pdb

if __name__ == "__main__":
    sys.argv[:] = with_real_path(sys.argv)
    pdb.main()
