"""Drives a component's streams in Amaranth's own simulator, with random stalls on every one."""

import random

from amaranth.sim import Simulator

LONGEST_WAIT = 20_000


def simulate(design, *benches, background=()):
    simulator = Simulator(design)
    simulator.add_clock(1e-6)
    for bench in benches:
        simulator.add_testbench(bench)
    for bench in background:
        simulator.add_testbench(bench, background=True)
    simulator.run()


async def _until(context, signal, *samples):
    for _ in range(LONGEST_WAIT):
        _, _, is_set, *values = await context.tick().sample(signal, *samples)
        if is_set:
            return values
    raise AssertionError(f"{signal} never came")


async def _stall(context, chance):
    for _ in range(chance.choice((0, 0, 1, 7))):
        await context.tick()


def sender(port, payloads):
    async def send(context):
        chance = random.Random(1)
        for payload in payloads:
            await _stall(context, chance)
            context.set(port.payload, payload)
            context.set(port.valid, 1)
            await _until(context, port.ready)
            context.set(port.valid, 0)

    return send


def receiver(port, count, into):
    async def receive(context):
        chance = random.Random(2)
        for _ in range(count):
            await _stall(context, chance)
            context.set(port.ready, 1)
            into.extend(await _until(context, port.valid, port.payload))
            context.set(port.ready, 0)

    return receive


def transform(design, payloads, count=None):
    results = []
    simulate(
        design,
        receiver(design.o, len(payloads) if count is None else count, results),
        background=[sender(design.i, payloads)],
    )
    return results
