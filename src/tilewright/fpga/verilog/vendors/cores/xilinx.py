"""Writes a module for Xilinx's clock wizard, memories or FIFO, from an .xco or an .xci."""

from fractions import Fraction
from pathlib import Path

from tilewright.fpga.verilog.vendors.cores import xilinx_memories as memories
from tilewright.fpga.verilog.vendors.cores import xilinx_queue
from tilewright.fpga.verilog.vendors.cores.lines import one_line
from tilewright.fpga.verilog.vendors.cores.xilinx_settings import Settings, by_name

_MOST_CLOCKS = 7
# The settings that the model ignores, with the values at which they change nothing.
_CLOCK_IGNORES = {
    **dict.fromkeys(
        ("use_spread_spectrum", "use_power_down", "use_freeze", "use_safe_clock_startup"), "false"
    ),
    **dict.fromkeys(("use_clk_valid", "use_inclk_stopped", "use_status"), "false"),
    "prim_source": "(?!differential).*",
    "feedback_source": "fdbk_auto",
    "mmcm_clkfbout_phase": "[0.]+",
    "mmcm_clkout4_cascade": "false",
}


def _clock_ratio(settings: Settings, output: int, *, is_ise: bool) -> Fraction:
    """Gives an output's rate as a multiple of the input's.

    Vivado saves the counters that it chose, which may miss the rate that was asked for.
    """
    if is_ise or not settings.text("mmcm_clkfbout_mult_f"):
        rate = settings.positive(f"clkout{output}_requested_out_freq")
        return (rate / settings.positive("prim_in_freq")).limit_denominator(1 << 12)
    divider = "mmcm_clkout0_divide_f" if output == 1 else f"mmcm_clkout{output - 1}_divide"
    oscillator = settings.positive("mmcm_clkfbout_mult_f") / settings.positive("mmcm_divclk_divide")
    return oscillator / settings.positive(divider)


def _clock_wizard(settings: Settings) -> tuple[list[str], str]:
    if any(
        map(settings.holds, ("use_dyn_reconfig", "use_dyn_phase_shift", "use_inclk_switchover"))
    ):
        settings.refuse("a clock wizard that changes as it runs")
    is_ise = settings.path.suffix.lower() == ".xco"
    reference = settings.text("primary_port", "clk_in1")
    reset = settings.text("reset_port", "reset")
    enable = "1'b1"
    if settings.holds("use_reset"):
        enable = reset if settings.holds("reset_type", "active_low") else f"!{reset}"
    used = [n for n in range(1, _MOST_CLOCKS + 1) if n == 1 or settings.holds(f"clkout{n}_used")]
    clocks = {n: settings.text(f"clk_out{n}_port", f"clk_out{n}") for n in used}
    ports, body = [f"output {clock}" for clock in clocks.values()], ""
    for output, clock in clocks.items():
        ratio = _clock_ratio(settings, output, is_ise=is_ise)
        phase = f"mmcm_clkout{output - 1}_phase"
        if is_ise or not settings.text(phase):
            phase = f"clkout{output}_requested_phase"
        parameters = {
            "MULTIPLY": ratio.numerator,
            "DIVIDE": ratio.denominator,
            "PHASE": round(1000 * settings.number(phase, "0")),
            "DUTY": round(settings.number(f"clkout{output}_requested_duty_cycle", "50")),
        }
        wires = {"reference": reference, "enable": enable, "clock": clock}
        body += f"tilewright_pll #({by_name(parameters)}) pll{output}({by_name(wires)});"
    ports += [f"input {reset}"] * settings.holds("use_reset")
    if settings.holds("use_locked"):
        ports.append(f"output {(locked := settings.text('locked_port', 'locked'))}")
        body += f"tilewright_lock lock({clocks[1]}, {enable}, {locked});"
    ports.insert(0 if is_ise else len(ports), f"input {reference}")
    return ports, body


_MAKERS = {
    **dict.fromkeys(
        ("fifo_generator", "Fifo_Generator", "FIFO_Generator"),
        (xilinx_queue.queue, xilinx_queue.IGNORES),
    ),
    **dict.fromkeys(("clk_wiz", "Clocking_Wizard"), (_clock_wizard, _CLOCK_IGNORES)),
    **dict.fromkeys(
        ("blk_mem_gen", "Block_Memory_Generator"), (memories.block_memory, memories.BLOCK_IGNORES)
    ),
    **dict.fromkeys(
        ("dist_mem_gen", "Distributed_Memory_Generator"), (memories.distributed_memory, {})
    ),
}


def module(path: Path, text: str) -> str:
    settings = Settings(path, text)
    if settings.kind not in _MAKERS:
        settings.refuse(f"Xilinx's core {settings.kind}")
    make, ignored = _MAKERS[settings.kind]
    ports, body = make(settings)
    head = one_line(f"module {path.stem}({', '.join(ports)}); {body}")
    return f"{head} {settings.ignoring(ignored)} endmodule"
