"""What the installed pg_ged_load, a zip archive of this folder, runs."""

import sys

try:
    from pg_ged.load.command import main
except ModuleNotFoundError as missing:
    if missing.name != "psycopg":
        raise
    sys.exit("pg_ged_load needs psycopg 3: install the package python3-psycopg")

sys.exit(main())
