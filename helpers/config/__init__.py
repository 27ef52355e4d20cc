"""Settings, providers, and where the course's files are. It imports nothing else of helpers."""
