"""Memory for tables that are read at random."""

import numpy as np
from numpy.typing import NDArray

_HUGE_PAGE = 2 << 20


def aligned_zeros(size: int) -> NDArray[np.uint8]:
    """Bytes that start on a huge page. NumPy asks the system for those from 4 MB up."""
    block = np.zeros(max(size, _HUGE_PAGE) + 2 * _HUGE_PAGE, np.uint8)
    start = -block.ctypes.data % _HUGE_PAGE
    return block[start : start + size]
