"""`homepager demo`: an invented campus, served on loopback and crawled for real."""
