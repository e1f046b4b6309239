"""`lapel run` as a process: its log, its signals and systemd."""
