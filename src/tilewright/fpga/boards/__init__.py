"""Development boards as data, and the pin files that put a design on one."""
