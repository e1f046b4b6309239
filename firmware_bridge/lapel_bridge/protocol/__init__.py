"""The bridge protocol, for wearables that people build themselves."""
