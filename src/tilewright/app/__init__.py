"""What a user does, with no screen. The command line and the windows are its thin clients."""
