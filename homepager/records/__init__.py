"""From pages to records: compound documents, and the person whom each is about."""
