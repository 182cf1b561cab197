"""pg_ged_load: files are cut into pieces, the server reads those into records, and one transaction stores them."""


class Refusal(Exception):
    """A reason to load nothing."""
