"""Who a homepage is about."""
