"""Hardware drivers (links, modems, displays, the bridge protocol) and their simulators."""
