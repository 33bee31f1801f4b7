"""Gymnasium environments. Importing this registers them. See docs/reference/environments.md."""

from tilewright.core.imports import require_extra

require_extra("gymnasium", "tilewright.envs needs Gymnasium", "rl", ModuleNotFoundError)

import gymnasium  # noqa: E402

__all__: list[str] = []

_MODULES = {"2048": "twenty48", "Blocks": "blocks", "ModernBlocks": "modern_blocks"}

for _name, _module in _MODULES.items():
    gymnasium.register(
        f"tilewright/{_name}-v0",
        entry_point=f"{__name__}.{_module}:Env",
        vector_entry_point=f"{__name__}.{_module}:VectorEnv",
    )
