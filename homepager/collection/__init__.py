"""The store, its migrations, and exports."""

FILE_NAME = "collection.sqlite"
# The newest of migrations/versions.
REVISION = "0003"
