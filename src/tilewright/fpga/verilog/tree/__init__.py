"""Questions about slang's syntax tree, which the repairs share. Nothing here edits it."""
