"""Small projects on disk."""

CLOCK_PIN = "set_property PACKAGE_PIN W5 [get_ports clk]\n"


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder
