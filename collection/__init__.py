"""The store, its migrations, and exports."""
