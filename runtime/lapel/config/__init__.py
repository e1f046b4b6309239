"""Every setting, as frozen dataclasses that check their own values."""
