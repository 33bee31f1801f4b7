"""Writes the ports and the body of a core of Xilinx's FIFO generator."""

from tilewright.fpga.verilog.vendors.cores.xilinx_settings import Settings, by_name

IGNORES = dict.fromkeys(
    ("enable_ecc", "use_embedded_registers_axis", "dynamic_power_saving"), "false"
)

# Each flag that the core may have, with the setting that adds it.
_FLAGS = {
    "almost_full": "almost_full_flag",
    "wr_ack": "write_acknowledge_flag",
    "overflow": "overflow_flag",
    "almost_empty": "almost_empty_flag",
    "valid": "valid_flag",
    "underflow": "underflow_flag",
}
_COUNTS = {
    "data_count": ("data_count", "wr_data_count"),
    "rd_data_count": ("read_data_count", "rd_data_count"),
    "wr_data_count": ("write_data_count", "wr_data_count"),
}
# As Vivado orders them, for an instance that connects its ports by position.
_ORDER = (
    "clk rst srst wr_clk rd_clk din wr_en rd_en dout full almost_full wr_ack overflow empty "
    "almost_empty valid underflow data_count rd_data_count wr_data_count prog_full prog_empty "
    "wr_rst_busy rd_rst_busy"
)


def _marks(settings: Settings, which: str) -> tuple[int, int] | None:
    """Gives the levels at which a programmable flag is set and is cleared, if the core has it."""
    kind = settings.text(f"programmable_{which}_type", "no").lower()
    if kind.startswith("no"):
        return None
    if "port" in kind:
        settings.refuse("a FIFO whose threshold is a port")
    on = int(settings.number(f"{which}_threshold_assert_value"))
    return on, int(settings.number(f"{which}_threshold_negate_value")) if "multi" in kind else on


def queue(settings: Settings) -> tuple[list[str], str]:
    if settings.text("interface_type", "native").lower() != "native":
        settings.refuse("a FIFO on an AXI bus")
    if settings.holds("enable_reset_synchronization", "false"):
        settings.refuse("a FIFO with a reset for each side")
    width, depth = (int(settings.positive(f"input_{each}")) for each in ("data_width", "depth"))
    read_width = int(settings.number("output_data_width", str(width)))
    is_common = "independent" not in settings.text("fifo_implementation").lower()
    has_reset = not settings.holds("reset_pin", "false")
    is_synchronous = settings.holds("reset_type", "synchronous_reset")
    falls_through = "fall" in settings.text("performance_options").lower()
    counts_all = falls_through and (is_common or settings.holds("use_extra_logic"))
    parameters: dict[str, object] = {
        **{"WIDTH_W": width, "WIDTH_R": read_width, "DEPTH": depth, "IS_COMMON": int(is_common)},
        "STAGES": int(settings.number("synchronization_stages", "2")),
        "FALLS_THROUGH": int(falls_through),
        "REGISTERS": int(settings.holds("use_embedded_registers")),
        "IS_SYNCHRONOUS": int(is_synchronous),
        "FULL_IN_RESET": int(not is_synchronous and settings.holds("full_flags_reset_value", "1")),
        "RESETS_DOUT": int(not settings.holds("use_dout_reset", "false")),
        "DOUT_RESET": f"{read_width}'h{settings.hexadecimal('dout_reset_value')}",
        "COUNTS_ALL": int(counts_all),
    }
    reset = ("srst" if is_synchronous else "rst") if has_reset else "1'b0"
    wires = {name: "clk" if is_common else name for name in ("wr_clk", "rd_clk")}
    ports = dict.fromkeys([*wires.values(), "wr_en", "rd_en", *[reset] * has_reset], "input")
    ports |= {"din": f"input [{width - 1}:0]", "dout": f"output [{read_width - 1}:0]"}
    flags = ["full", "empty", *(flag for flag in _FLAGS if settings.holds(_FLAGS[flag]))]
    flags += ["wr_rst_busy", "rd_rst_busy"] * settings.holds("enable_safety_circuit")
    for which in ("full", "empty"):
        if marks := _marks(settings, which):
            flags.append(f"prog_{which}")
            parameters |= {f"{which.upper()}_ON": marks[0], f"{which.upper()}_OFF": marks[1]}
    wires |= {name: name for name in ("wr_en", "rd_en", "din", "dout")} | {"rst": reset}
    body = "wire [31:0] all_wr_data_count, all_rd_data_count;"
    for flag in flags:
        sense = _FLAGS.get(flag, "").replace("_flag", "_sense")
        body += (
            f"wire is_{flag}; assign {flag} = {'!' * settings.holds(sense, 'active_low')}is_{flag};"
        )
        ports[flag], wires[flag] = "output", f"is_{flag}"
    for port, (setting, source) in _COUNTS.items():
        wires[source] = f"all_{source}"
        if settings.holds(setting):
            # A count that is made narrower loses its lowest bits.
            words = depth * width // read_width if source == "rd_data_count" else depth
            whole, bits = (
                (words - 1).bit_length() + counts_all,
                int(settings.positive(f"{setting}_width")),
            )
            ports[port] = f"output [{bits - 1}:0]"
            body += f"assign {port} = all_{source} >> {max(0, whole - bits)};"
    declared = [f"{ports[name]} {name}" for name in _ORDER.split() if name in ports]
    return declared, f"{body} tilewright_fifo #({by_name(parameters)}) core({by_name(wires)});"
