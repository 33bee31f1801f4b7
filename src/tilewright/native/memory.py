"""Memory that is aligned for speed."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

_HUGE_PAGE = 2 << 20
_CACHE_LINE = 64


def aligned_zeros(size: int) -> NDArray[np.uint8]:
    """Allocates bytes that start on a huge page. NumPy asks for such pages from 4 MB up."""
    block = np.zeros(max(size, _HUGE_PAGE) + 2 * _HUGE_PAGE, np.uint8)
    start = -block.ctypes.data % _HUGE_PAGE
    return block[start : start + size]


def aligned_record(dtype: np.dtype[np.void]) -> Any:
    """Allocates one record of zeros, which starts on a line of the cache."""
    block = np.zeros(dtype.itemsize + _CACHE_LINE, np.uint8)
    start = -block.ctypes.data % _CACHE_LINE
    return block[start : start + dtype.itemsize].view(dtype)[0]
