import sys
from pathlib import Path

if __name__ == "__main__":
    # Python puts this folder on the path, but the modules that all benchmarks share are in the one above.
    sys.path[0] = str(Path(__file__).parent.parent)
    from red_builds.cli import main

    main()
