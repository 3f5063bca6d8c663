"""What the pages share: the data picker, controls, links, caching, exports and the live chart."""
