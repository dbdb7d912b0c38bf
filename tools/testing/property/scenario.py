# SPDX-License-Identifier: GPL-2.0-only
"""Scenarios: what befalls a GPU while it is sampled, as a script for play.sh."""

import dataclasses
import pathlib
import random

SETS_FILE = pathlib.Path(__file__).resolve().with_name('sets.xml')

MS = 1_000_000
AMD = ('navi21', 'navi31')
XE2 = ('lnl', 'bmg')
GEN12 = ('tgl', 'adl', 'dg2', 'dg2', 'mtl')

# The live verbs, by the name of their output. Most sample side by side, sharing a stream.
VERBS = {
    'record': 'record -o -',
    'json': 'stat --format json -I {interval}ns',
    'csv': 'stat --format csv',
    'contexts': 'stat --format json --per-context',
    'openmetrics': 'stat --format openmetrics',
    'table': 'stat',
}


@dataclasses.dataclass
class Scenario:
    """Lengths are in periods. A phase is (length, load, context), and a step (kind, length)."""

    name: str
    platform: str
    steps: list
    phases: tuple = ((0, 75, 0x80),)
    verbs: tuple = ('record',)
    rotate: bool = False
    # 'own' configures the unit, 'join' and 'attach' find a holder, and 'wait' a profiler.
    start: str = 'own'
    # 'suspend' or 'leave' opens a last gap; 'stop' or 'pipe' holds gpuperf up past the end.
    end: str = 'plain'
    duration: int = 0
    interval: int = 50
    last: str = ''
    top: bool = False

    @property
    def period_ns(self):
        return 50_000 if self.platform in AMD else 2 * MS

    @property
    def sets(self):
        if self.platform in AMD:
            return 'Cache', 'Full'
        return ('Clocks', 'OtherClocks') if self.platform in XE2 else ('Busy', 'OtherBusy')

    @property
    def has_contexts(self):
        return self.platform not in AMD

    def ns(self, periods):
        return int(periods * self.period_ns)

    def _options(self, sets):
        if self.platform in AMD:
            return f'-s {sets} --every-sample'
        return f'--metrics-file {SETS_FILE} -s {sets}'

    def _sampling(self):
        # SPM counts its period at the highest clock, which is about 2.5 times the model's.
        period = 20_000 if self.platform in AMD else self.period_ns
        options = self._options(','.join(self.sets[:1 + self.rotate])) + f' -p {period}ns'
        kinds = [kind for kind, _ in self.steps]
        if self.rotate:
            options += f' --rotate {self.ns(12)}ns'
        if 'yield' in kinds or self.start == 'wait' or self.top:
            options += ' --yield'
        if 'lap' in kinds:
            options += ' --ring-size 128K'
        return options

    def _run(self, periods):
        if self.rotate:
            return [f'pace {periods // 8} {self.ns(8)}']
        return [f'control step={self.ns(periods)}']

    def _step(self, kind, periods):
        verbs = ' '.join(self.verbs)
        step = f'control step={self.ns(periods)}'
        recover = ['note begin recovery', f'recover {self.ns(25)}', 'note end recovery']
        within = [f'note begin {kind}', step, f'note end {kind}']
        return {
            'run': self._run(periods),
            'gate': ['control gated=1', *within, 'control gated=0'],
            'suspend': ['control suspend=1', *within, 'control suspend=0', *recover],
            'yield': [f'launch profiler stat {self._options(self.sets[1])}', *within,
                      'finish profiler', *recover],
            'reset': ['control reset', 'note begin reset', f'recover {100 * MS}',
                      'note end reset'],
            'drop': [f'control lose={max(periods // 10, 1)}', *within],
            # What a verb has not read when it is stopped is lost too, and may be all its span.
            'lap': [*(f'await has_caught_up {verb}' for verb in self.verbs),
                    f'signal STOP {verbs}', 'note begin lap', f'control step={self.ns(600)}',
                    'note end lap', f'signal CONT {verbs}'],
        }[kind]

    def _opening(self):
        phases = '/'.join(f'{self.ns(length)}:{load}' + (f':{context}' if load else '')
                          for length, load, context in self.phases)
        lines = [f'plug {self.platform},gpu_mhz=1000', f'control workload={phases}',
                 'note workload']
        if self.start == 'wait':
            lines += [f'launch holder stat {self._options(self.sets[1])}']
        elif self.start != 'own':
            lines += [f'launch holder stat {self._sampling()}', f'control step={self.ns(47)}']

        options = self._sampling()
        if self.top:
            lines += [f'launch_top -I {self.ns(self.interval)}ns {options}']
        if self.start == 'attach':
            options = self._options(self.sets[0]) + ' --attach'
        if self.duration:
            options += f' -d {self.ns(self.duration)}ns'
        for verb in self.verbs:
            command = VERBS[verb].format(interval=self.ns(self.interval))
            if verb == 'record' and self.last:
                command += f' --last {self.last}'
            launch = 'launch_blocked' if (verb, self.end) == ('record', 'pipe') else 'launch'
            lines += [f'{launch} {verb} {command} {options}']

        lines += ['note begin span']
        if self.start == 'wait':
            lines += ['note begin yield', f'control step={self.ns(60)}', 'note end yield',
                      'finish holder', 'note begin recovery', f'recover {self.ns(25)}',
                      'note end recovery']
        return lines

    def _closing(self):
        verbs = ' '.join(self.verbs)
        lines = []
        if self.end in ('suspend', 'leave'):
            kind = 'suspend' if self.end == 'suspend' else 'ended'
            lines += ['control suspend=1' if self.end == 'suspend' else 'finish holder',
                      f'note begin {kind}', f'control step={self.ns(130)}', f'note end {kind}']
        if self.end == 'stop':
            lines += [f'signal STOP {verbs}']
        lines += ['note end span', f'end_commands {verbs}'] + ['stop_top'] * self.top
        if self.end in ('stop', 'pipe'):
            lines += [f'await is_alone {verb}' for verb in self.verbs]
            lines += [f'collect {verb}' for verb in self.verbs
                      if self.end == 'pipe' and verb != 'record']
            lines += [f'control step={self.ns(200)}',
                      f'signal CONT {verbs}' if self.end == 'stop' else 'unblock record']
        lines += [f'collect {"record" if self.end == "pipe" else verbs}']
        if self.start in ('join', 'attach') and self.end != 'leave':
            lines += ['finish holder']
        return lines

    def script(self):
        steps = [line for step in self.steps for line in self._step(*step)]
        return '\n'.join(self._opening() + steps + self._closing()) + '\n'


BRIEF_CONTEXT = ((20, 0, 0), (10, 100, 0x80), (0, 0, 0))

# What users ran into. The first is also what every recording is compared with.
KNOWN = [
    Scenario('a_plain_run', 'dg2', [('run', 200)], verbs=('record', 'json')),
    Scenario('a_context_leaves_as_sets_rotate', 'dg2', [('run', 160)], BRIEF_CONTEXT,
             ('contexts',), rotate=True),
    Scenario('a_context_left_before_a_join', 'dg2', [('run', 100)], BRIEF_CONTEXT, start='join'),
    Scenario('a_context_left_before_a_flight_recording', 'dg2', [('run', 6000)], BRIEF_CONTEXT,
             last='1M', interval=1000),
    Scenario('a_monitor_yields', 'dg2', [('run', 60), ('yield', 220), ('run', 60)],
             verbs=('record', 'openmetrics'), interval=100, top=True),
    Scenario('the_output_blocks', 'dg2', [('run', 2500)], end='pipe', interval=500),
    Scenario('gpuperf_is_stopped', 'dg2', [('run', 100)], verbs=('csv',), end='stop'),
    Scenario('a_profiler_came_first', 'dg2', [('run', 400)], verbs=('json',), start='wait',
             duration=300),
    Scenario('the_system_sleeps_to_the_end', 'dg2', [('run', 100)], verbs=('table',),
             end='suspend', duration=200),
    Scenario('the_holder_leaves', 'dg2', [('run', 60)], verbs=('csv',), start='attach',
             end='leave'),
    Scenario('the_clock_is_gated', 'dg2', [('run', 60), ('gate', 80), ('run', 60)]),
    Scenario('the_system_sleeps', 'dg2', [('run', 100), ('suspend', 30), ('run', 100)]),
]


def _draw_phases(rng):
    def phase():
        load = rng.choice((0, 0, 30, 60, 100))
        return rng.randrange(5, 200) / 4, load, 0x80 * load // 10

    phases = [phase() for _ in range(rng.randint(1, 4))]
    if rng.random() < 0.3:
        phases.append((0, *phase()[1:]))
    return tuple(phases)


def draw(seed):
    rng = random.Random(seed)
    platform = rng.choice(GEN12 + XE2 + AMD)
    start = rng.choice(('own', 'own', 'own', 'join', 'attach', 'wait'))
    rotate = start in ('own', 'wait') and rng.random() < 0.35
    end = rng.choice(('plain', 'plain', 'suspend', 'stop', 'pipe',
                      'leave' if start == 'attach' else 'plain'))

    kinds = ['gate', 'suspend', 'yield', 'drop']
    if platform not in AMD:
        kinds += ['reset', 'lap']
    steps = [('run', rng.randint(40, 120))]
    for kind in rng.sample(kinds, rng.randint(0, 3)):
        steps += [(kind, rng.randint(10, 150)), ('run', rng.randint(20, 120))]

    # Sets rotate only for a stream's sole holder.
    others = [verb for verb in VERBS if verb != 'record' and
              (verb != 'contexts' or platform not in AMD)]
    verbs = ('record', rng.choice(others))
    if rotate:
        verbs = verbs[:1] if end == 'pipe' else (rng.choice(verbs),)

    length = sum(periods for _, periods in steps)
    duration = rng.randint(max(length // 2, 40), length) - 8 if rng.random() < 0.3 else 0
    if duration and start == 'wait':
        duration += 60
    top = start == 'own' and end != 'pipe' and not rotate and not duration and platform not in AMD
    return Scenario(f'seed_{seed}', platform, steps, _draw_phases(rng), verbs, rotate, start, end,
                    duration, rng.randint(10, 120), top=top)
