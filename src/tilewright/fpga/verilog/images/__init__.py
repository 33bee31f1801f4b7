"""Memory images: the files from which `$readmemh` and the vendors' memories are filled."""
