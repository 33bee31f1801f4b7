"""How often each node of a circuit may change, what it costs, and what it depends on."""

from tilewright.fpga.sim.activity import Activity
from tilewright.fpga.sim.blocks import cost_of
from tilewright.fpga.sim.circuit import Circuit

_HIGHEST_COST = 1000


class Measures:
    """Each list has an entry for each node, which covers its operands too."""

    def __init__(self, circuit: Circuit, activity: Activity) -> None:
        self._circuit, self._activity = circuit, activity
        self.rates: list[float] = []
        self.usual_rates: list[float] = []
        self.costs: list[int] = []
        self.sources: list[int] = []
        """A bit for each store, and above those for each memory that is written."""
        self.modules: list[int] = []
        self.update()

    def update(self) -> None:
        """Measures the nodes that have been added since."""
        circuit, activity = self._circuit, self._activity
        for index in range(len(self.rates), len(circuit.nodes)):
            op, _, operands, detail = circuit.nodes[index]
            rate, usual, cost, sources, modules = 0.0, 0.0, cost_of(circuit, index), 0, 0
            if op == "store":
                rate, usual = activity.rate(op, detail), activity.usual_rate(op, detail)
                sources, modules = 1 << detail, 1 << circuit.stores[detail].module
            elif op == "read" and circuit.memories[detail].writes:
                rate, sources = activity.rate("memory", detail), 1 << len(circuit.stores) + detail
            for operand in operands:
                rate = max(rate, self.rates[operand])
                usual = max(usual, self.usual_rates[operand])
                cost += self.costs[operand]
                sources |= self.sources[operand]
                modules |= self.modules[operand]
            self.rates.append(rate)
            self.usual_rates.append(usual)
            self.costs.append(min(cost, _HIGHEST_COST))
            self.sources.append(sources)
            self.modules.append(modules)
