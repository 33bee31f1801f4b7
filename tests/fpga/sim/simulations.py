"""Runs an Amaranth design with no board round it."""

from amaranth import Value
from amaranth.lib.wiring import In

from tilewright.fpga.sim.amaranth import AmaranthDesign
from tilewright.fpga.sim.compiler import compiled
from tilewright.fpga.sim.simulation import Simulation


def simulation_of(component):
    """Each port can be read by its name, such as `i.valid`, and each input can be set."""
    design = AmaranthDesign(component, clock_hz=1)
    for path, member, signal in component.signature.flatten(component):
        name, signal = ".".join(map(str, path)), Value.cast(signal)
        if member.flow == In and len(signal):
            node = design.circuit.add_input(name, len(signal), signal.init % (1 << len(signal)))
            design.nets.attach(design.signals[name], (), lambda own, driven, node=node: node)
    design.watch({name: name for name in design.ports})
    return Simulation(compiled(design.finish()))
