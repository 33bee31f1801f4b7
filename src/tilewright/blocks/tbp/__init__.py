"""The Tetris Bot Protocol: a JSON object a line, between a host and a bot that it starts."""
