"""What every layer shares: errors, data types, events, phrase matching and storage."""
