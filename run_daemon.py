"""The same as `nebel run`."""

import sys

from nebel.cli.main import main

if __name__ == "__main__":
    sys.argv.insert(1, "run")
    main()
