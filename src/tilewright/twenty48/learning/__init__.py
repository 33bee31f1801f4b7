"""N-tuple networks: their shape, their training, and their files."""

from pathlib import Path

SHIPPED_WEIGHTS = Path(__file__).with_name("shipped.safetensors")
SURVIVAL_WEIGHTS = Path(__file__).with_name("survival.safetensors")
