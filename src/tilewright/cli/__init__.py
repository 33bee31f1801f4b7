"""The command line, where each command is the file or the package of its name.

A command imports what is slow to load only when it runs, so `--help` is quick.
"""
