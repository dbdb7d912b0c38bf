# SPDX-License-Identifier: GPL-2.0-only
"""What really happened in a scenario. The model's clock runs at 1 GHz: a clock is a nanosecond."""

# No report can cover these, and a result must name them so.
DARK = {'yield': 'yield', 'suspend': 'suspend', 'ended': 'ended', 'gate': 'not counting'}

# The causes that each kind of step may lead to.
CAUSES = {
    **{kind: {cause} for kind, cause in DARK.items()},
    # A holder stops its stream before it closes it.
    'ended': {'ended', 'stop'},
    'reset': {'reset', 'fault'},
    'drop': {'dropped'},
    'lap': {'lost', 'overflow'},
}


class Truth:
    def __init__(self, scenario, journal):
        self.scenario = scenario
        self.stretches = []
        opened = {}
        for line in journal.splitlines():
            time, word, *kind = line.split()
            if word == 'workload':
                self.workload_ns = int(time)
            elif word == 'begin':
                opened[kind[0]] = int(time)
            elif word == 'end':
                self.stretches.append((kind[0], opened.pop(kind[0]), int(time)))

        _, self.start, self.end = self.stretches.pop()
        if scenario.duration:
            self.end = min(self.end, self.start + scenario.ns(scenario.duration))

    def time_in(self, kinds, start, end):
        return sum(max(0, min(end, last) - max(start, first))
                   for kind, first, last in self.stretches if kind in kinds)

    def possible_causes(self):
        causes = {'edge', 'switch'} if self.scenario.rotate else {'edge'}
        return causes.union(*(CAUSES.get(kind, ()) for kind, _, _ in self.stretches))

    def _phase_time(self, weigh, until):
        """From the workload's start, the sum of each phase's time by weigh(load, context)."""
        phases = [(self.scenario.ns(length), weigh(load, context))
                  for length, load, context in self.scenario.phases]
        left, total = until - self.workload_ns, 0
        if phases[-1][0]:
            laps, left = divmod(left, sum(length for length, _ in phases))
            total = laps * sum(length * weight for length, weight in phases)
        for length, weight in phases:
            part = min(left, length or left)
            total += part * weight
            left -= part
        return total

    def _between(self, weigh, start, end):
        return self._phase_time(weigh, end) - self._phase_time(weigh, start)

    def busy_clocks(self, start, end):
        """As if the clock were never gated."""
        return self._between(lambda load, _: load / 100, start, end)

    def owner_time(self, owner, start, end):
        return self._between(lambda load, context: owner == (hex(context) if load else 'idle'),
                             start, end)

    def owner_load(self, owner):
        return next((load for _, load, context in self.scenario.phases
                     if load and hex(context) == owner), 0)
