"""`python -m montano` is the command, for where pip's scripts are not in the PATH."""

import sys

from . import _main

if __name__ == "__main__":
    sys.exit(_main())
