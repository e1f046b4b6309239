"""Scripts that train the weights which ship with the Moonshine engine."""
