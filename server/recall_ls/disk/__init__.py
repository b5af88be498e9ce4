"""The disk: finding stores, decoding, caching, locking and safe writes."""
