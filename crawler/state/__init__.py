"""The crawl state: the queues, leases and journals of the sites in progress."""
