"""People: which pages are one person's, and the one record that is made of them."""
