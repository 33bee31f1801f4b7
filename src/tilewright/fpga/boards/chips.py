"""How much memory the chips of the usual teaching boards have, by their makers' data sheets."""

import re

# In kibibits of block RAM, parity bits included.
_BLOCK_RAM = {
    **{"xc3s100e": 72, "xc3s250e": 216, "xc3s500e": 360, "xc3s1200e": 504},
    **{"xc6slx9": 576, "xc6slx16": 576, "xc6slx45": 2088},
    **{"xc7a35t": 1800, "xc7a50t": 2700, "xc7a100t": 4860, "xc7a200t": 13140},
    **{"xc7s50": 2700, "xc7z010": 2160, "xc7z020": 5040},
    **{"ep2c20": 234, "ep2c35": 472, "ep2c70": 1125, "ep3c16": 504},
    **{"ep4ce6": 270, "ep4ce10": 414, "ep4ce22": 594, "ep4ce115": 3888},
    **{"10m50": 1638, "5ceba4": 3080, "5csema5": 3970},
}


def block_ram_bits(device: str) -> int | None:
    sizes = (
        size for chip, size in _BLOCK_RAM.items() if re.match(rf"{chip}(?!\d)", device.lower())
    )
    return next((1024 * size for size in sizes), None)
