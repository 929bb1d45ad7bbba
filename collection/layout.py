"""What identifies a stored collection."""

FILE_NAME = "collection.sqlite"
# The newest of migrations/versions.
REVISION = "0003"
