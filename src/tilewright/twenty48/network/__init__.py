"""N-tuple networks: their shape, their files, and the form in which players hold them."""

from pathlib import Path

SHIPPED_WEIGHTS = Path(__file__).with_name("shipped.safetensors")
SURVIVAL_WEIGHTS = Path(__file__).with_name("survival.safetensors")
