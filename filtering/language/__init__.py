"""Which language a text is in, its words, and personal names."""
