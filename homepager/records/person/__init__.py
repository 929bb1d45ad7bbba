"""Who a homepage is about: name, position, affiliation, identifiers and other homepages."""
