"""Works a virtual board from Python, as a teacher's checks do. `load` gives the board."""

from tilewright.lab.board import LabBoard, load

__all__ = ["LabBoard", "load"]
