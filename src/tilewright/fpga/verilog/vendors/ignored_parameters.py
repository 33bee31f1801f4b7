"""Which of the parameters that our models lack could change what a design does.

Wizards write dozens that set only electrical or layout matters, or that leave a feature off. Any
other is worth a warning, and so is a misspelt name.
"""

import re

_OFF = re.compile(r"(\d*'[bdh])?[0.]+|false|none|off|no|unused|disabled|", re.IGNORECASE)
_ANY = ".*"
# For names in lower case, the values that change nothing here.
_HARMLESS = {
    # Any of Altera's blocks
    r"lpm_type|lpm_hint|intended_device_family|maximum_depth|width_eccstatus": _ANY,
    # altsyncram. The ports' other registers must be on the clock of their addresses.
    r"numwords_b|byte_size|implement_in_les|power_up_uninitialized": _ANY,
    r"(indata|wrcontrol_wraddress|rdcontrol|byteena)_reg_b": _ANY,
    r"ram_block_type": r"auto|m\d+k|m512|m-ram",
    r"read_during_write_mode_mixed_ports": r"old_data|dont_care",
    r"clock_enable_core_[ab]": r"use_input_clken",
    # dcfifo
    r"add_usedw_msb_bit|add_ram_output_register|add_width": _ANY,
    # altpll
    r"port_\w+|pll_type|operation_mode|compensate_clock|bandwidth(_type)?|(in)?valid_lock_multiplier"
    r"|self_reset_on_\w+|lock_(high|low)|primary_clock|inclk1_input_frequency|switch_over_\w+"
    r"|width_phasecounterselect|scan_chain_mif_file|using_fbmimicbidir_port": _ANY,
    # altera_pll, SB_PLL40_CORE and the arithmetic
    r"fractional_vco_multiplier|pll_subtype|filter_range|duty_cycle\d+": _ANY,
    r"maximize_speed|lpm_widths": _ANY,
    r"output_clock_frequency\d+|phase_shift\d+": r"0 (mhz|ps)",
    # Lattice's EHXPLLL
    r"clko\w+_(enable|trim_pol)|clkop_cphase|outdivider_mux\w+|pllrst_ena": _ANY,
    r"feedbk_path": r"clkop|int_op|int_diva",
    # Xilinx's buffers
    r"iostandard|drive|slew|capacitance|ibuf_low_pwr|i(buf|fd)_delay_value|loc|sim_\w+": _ANY,
    r"clk_sel_type|ce_type|divide_bypass": r"sync|true",
    r"divide": r"1",
    # Xilinx's clocks
    r"clkin\d?_period|ref_jitter\d?|compensation|startup_wait|reset_on_loss_of_lock": _ANY,
    r"clk_feedback|deskew_adjust|d(fs|ll)_frequency_mode|duty_cycle_correction|factory_jf": _ANY,
    r"clkfx_md_max|dfs_bandwidth|ss_mode|ss_mod_period|clkout_phase_shift": _ANY,
}


def could_matter(name: str, value: str) -> bool:
    """Tells whether ignoring a parameter, with its value as written, could change the design."""
    name, value = name.lower(), value.strip('" ').lower()
    # This one alone changes something by being off.
    if name == "use_eab":
        return value != "on"
    return not _OFF.fullmatch(value) and not any(
        re.fullmatch(names, name) and re.fullmatch(values, value)
        for names, values in _HARMLESS.items()
    )
