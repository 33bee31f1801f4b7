"""The ports and the model of what Xilinx's block and distributed memory generators make."""

from collections.abc import Mapping

from tilewright.fpga.verilog.vendors.cores.xilinx_settings import Settings, by_name

# The settings that the model ignores, with the values at which they change nothing.
BLOCK_IGNORES = {
    **dict.fromkeys(("en_sleep_pin", "en_deepsleep_pin", "en_shutdown_pin"), "false"),
    **dict.fromkeys(
        ("register_porta_input_of_softecc", "register_portb_output_of_softecc"), "false"
    ),
    "ecctype": "no_ecc",
    "reset_type": "sync",
    "use_bram_block": "stand_alone",
    "read_latency_a": "1",
    "read_latency_b": "1",
}


def _declared(widths: Mapping[str, int], *outputs: str) -> list[str]:
    return [
        f"{'output' if name in outputs else 'input'} [{width - 1}:0] {name}"
        for name, width in widths.items()
        if width
    ]


def _address_bits(depth: int) -> int:
    return max(1, (depth - 1).bit_length())


def _port_width(settings: Settings, side: str, *, writes: bool, reads: bool) -> int:
    """Gives a port's width. A simple dual-port memory saves its read width as a write width too."""
    usual = settings.text("write_width_a")
    written = settings.number(f"write_width_{side}", usual)
    read = settings.number(f"read_width_{side}", str(written))
    if reads and (writes or side == "a") and read != written:
        settings.refuse("a block memory with a port that reads and writes different widths")
    width, first = int(read if reads else written), int(usual)
    ratio, rest = divmod(max(width, first), max(1, min(width, first)))
    if width < 1 or rest or ratio.bit_count() != 1:
        settings.refuse("a block memory whose ports' widths are not a power of two apart")
    return width


def _block_port(
    settings: Settings, side: str, bits: int
) -> tuple[dict[str, int], dict[str, str], dict[str, object]]:
    """Gives one port's pins with their widths, its connections, and its parameters."""
    kind = settings.text("memory_type").lower()
    reads = not kind.startswith("simple") or side == "b"
    writes = kind.endswith("ram") and (not kind.startswith("simple") or side == "a")
    width = _port_width(settings, side, writes=writes, reads=reads)
    has_lanes = writes and settings.holds("use_byte_write_enable")
    lanes = max(1, width // int(settings.positive("byte_size"))) if has_lanes else 1
    address_bits = _address_bits(bits // width)
    counts_bytes = settings.holds("enable_32bit_address")
    widths = {
        f"clk{side}": 1,
        f"rst{side}": reads and settings.holds(f"use_rst{side}_pin"),
        f"en{side}": settings.holds(f"enable_{side}", f"use_en{side}_pin"),
        f"regce{side}": reads and settings.holds(f"use_regce{side}_pin"),
        f"we{side}": writes * lanes,
        f"addr{side}": 32 if counts_bytes else address_bits,
        f"din{side}": writes * width,
        f"dout{side}": reads * width,
    }
    wires = {name: name for name, size in widths.items() if size}
    if counts_bytes:
        wires[f"addr{side}"] += f" >> $clog2({width} / 8)"
    after_primitives, after_core = (
        settings.holds(f"register_port{side}_output_of_memory_{at}")
        for at in ("primitives", "core")
    )
    stages = int(settings.number("pipeline_stages", "0")) if after_core else 0
    parameters = {
        "WIDTH": width,
        "ADDRESS_BITS": address_bits,
        "LANES": lanes,
        "WRITES": int(writes),
        "REGISTERS": after_primitives + stages + after_core,
        "MODE": f'"{settings.text(f"operating_mode_{side}", "WRITE_FIRST").upper()}"',
        "RESET": f"{width}'h{settings.text(f'output_reset_value_{side}', '0')}",
        "RESETS_LATCH": int(settings.holds(f"reset_memory_latch_{side}")),
        "PRIORITY": '"SR"' if settings.holds(f"reset_priority_{side}", "sr") else '"CE"',
        "HAS_RST": int(f"rst{side}" in wires),
        "HAS_REGCE": int(f"regce{side}" in wires),
    }
    return widths, wires, {f"{name}_{side.upper()}": value for name, value in parameters.items()}


def block_memory(settings: Settings) -> tuple[list[str], str]:
    """Gives the core's ports, and its body."""
    if not settings.holds("interface_type", "native") and settings.text("interface_type"):
        settings.refuse("a block memory on an AXI bus")
    sides = "ab" if "dual" in settings.text("memory_type").lower() else "a"
    width, depth = (int(settings.positive(f"write_{each}_a")) for each in ("width", "depth"))
    fills = settings.holds("fill_remaining_memory_locations")
    parameters: dict[str, object] = {
        "DEPTH": depth,
        "IMAGE": settings.image("coe_file") if settings.holds("load_init_file") else '""',
        "FILL": f"{width}'h{settings.text('remaining_memory_locations') if fills else 0}",
    }
    ports: list[str] = []
    wires: dict[str, str] = {}
    for side in sides:
        widths, own_wires, own_parameters = _block_port(settings, side, width * depth)
        ports += _declared(widths, f"dout{side}")
        wires |= own_wires
        parameters |= own_parameters
    if settings.holds("en_safety_ckt"):
        parameters["HAS_SAFETY"] = 1
        wires |= {f"rst{side}_busy": f"rst{side}_busy" for side in sides}
        ports += [f"output rst{side}_busy" for side in sides]
    return ports, f"tilewright_block_memory #({by_name(parameters)}) core({by_name(wires)});"


def distributed_memory(settings: Settings) -> tuple[list[str], str]:
    """Gives the core's ports, and its body."""
    kind, outputs = settings.text("memory_type").lower(), settings.text("output_options").lower()
    width, depth = int(settings.positive("data_width")), int(settings.positive("depth"))
    is_ram, is_dual, is_simple = kind != "rom", "dual" in kind, kind.startswith("simple")
    is_plain, is_registered = outputs != "registered", outputs in ("registered", "both")
    second_port, second_output = (
        ("simple_dual_port", "qsdpo") if is_simple else ("dual_port", "qdpo")
    )
    registers_inputs = settings.holds("input_options", "registered")
    registers_dpra = is_dual and settings.holds(f"{second_port}_address", "registered")
    has_second_clock = is_dual and (is_registered or registers_dpra)
    widths = {
        "a": _address_bits(depth),
        "d": is_ram * width,
        "dpra": is_dual * _address_bits(depth),
        "clk": is_ram or is_registered or registers_inputs,
        "we": is_ram,
        "i_ce": settings.holds("input_clock_enable"),
        "qspo_ce": settings.holds("single_port_output_clock_enable"),
        "qdpo_ce": settings.holds(f"{second_port}_output_clock_enable"),
        "qdpo_clk": has_second_clock and not settings.holds("common_output_clk"),
        "qspo_rst": settings.holds("reset_qspo"),
        "qdpo_rst": settings.holds(f"reset_{second_output}"),
        "qspo_srst": settings.holds("sync_reset_qspo"),
        "qdpo_srst": settings.holds(f"sync_reset_{second_output}"),
        "spo": (is_plain and not is_simple) * width,
        "dpo": (is_plain and is_dual) * width,
        "qspo": (is_registered and not is_simple) * width,
        "qdpo": (is_registered and is_dual) * width,
    }
    flags = {
        "IS_RAM": is_ram,
        "REGISTERS_INPUTS": registers_inputs,
        "REGISTERS_DPRA": registers_dpra,
        "I_CE_GATES_WE": settings.holds("qualify_we_with_i_ce"),
        "SHARES_ENABLE": settings.holds("common_output_ce"),
        "HAS_QSPO_CE": widths["qspo_ce"],
        "HAS_QDPO_CE": widths["qdpo_ce"],
        "IS_PIPED": settings.holds("pipeline_stages", "1"),
        "ENABLE_GATES_RESET": settings.holds("ce_overrides", "ce_overrides_sync_controls"),
    }
    radix = {"2": "b", "10": "d"}.get(settings.text("default_data_radix"), "h")
    parameters = {
        "WIDTH": width,
        "DEPTH": depth,
        "IMAGE": settings.image("coefficient_file"),
        "FILL": f"{width}'{radix}{settings.text('default_data', '0')}",
        **{name: int(flag) for name, flag in flags.items()},
    }
    wires = {name: name for name, bits in widths.items() if bits}
    wires.setdefault("qdpo_clk", wires.get("clk", "1'b0"))
    body = f"tilewright_distributed_memory #({by_name(parameters)}) core({by_name(wires)});"
    return _declared(widths, "spo", "dpo", "qspo", "qdpo"), body
