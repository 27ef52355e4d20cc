"""What is run from a terminal: the `course` command, the authors' commands, the local model."""
