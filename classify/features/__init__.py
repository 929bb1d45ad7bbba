"""What the classifier sees of a page: its terms, and their vectors."""
