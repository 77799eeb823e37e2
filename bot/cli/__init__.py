"""The `topicbot` command. Modules here import heavy code inside their commands, so `--help` stays quick."""
