# SPDX-License-Identifier: GPL-2.0-only
"""
Play scenarios in one guest, then hold every verb and format to the model's truth.
Live output comes from the guest, and the recordings are read here. Prints TAP.
"""

import argparse
import json
import os
import pathlib
import subprocess
import sys
import tempfile

import outputs
import scenario as scenarios
from rules import Rules
from truth import Truth

HERE = pathlib.Path(__file__).resolve().parent
TOP = HERE.parents[2]

READERS = {
    'json': outputs.from_json,
    'contexts': outputs.from_json,
    'csv': outputs.from_csv,
    'openmetrics': outputs.from_openmetrics,
    'table': outputs.from_table,
}


class Checker(Rules):
    def __init__(self, scenario, folder, gpuperf):
        super().__init__(Truth(scenario, (folder / 'journal').read_text()))
        self.folder = folder
        self.gpuperf = gpuperf
        self.interval = f'{scenario.ns(scenario.interval)}ns'
        self.not_counting = False

    def read(self, name):
        return (self.folder / name).read_text()

    def run(self, *arguments, judged=True):
        self.where = ' '.join(map(str, arguments))
        done = subprocess.run([self.gpuperf, *arguments], cwd=self.folder, capture_output=True,
                              timeout=300, check=False)
        if judged:
            self.check_status(done.returncode, done.stderr.decode(), self.not_counting)
        return done.stdout

    def report(self, *options, file='record', judged=True):
        text = self.run('report', file, '--format', 'json', *options, judged=judged)
        return outputs.from_json(text.decode())

    def rows_of(self, verb, text):
        return outputs.from_series(text, self.truth.start) if verb == 'top' else READERS[verb](text)

    def check_live(self, verb):
        self.where = f'live, {verb}'
        rows = self.rows_of(verb, self.read(verb))
        self.check_span(rows)
        self.check_status(int(self.read(f'{verb}.status')), self.read(f'{verb}.err'),
                          any('not counting' in row.marks for row in rows))

    def check_reports(self):
        self.check_span(self.report('-I', self.interval))
        if self.scenario.has_contexts:
            self.check_span(self.report('--per-context'))
            self.check_span(self.report('--per-context', '-I', self.interval))
        for name in ('csv', 'openmetrics', 'table'):
            if not self.scenario.last or name == 'csv':
                self.check_span(READERS[name](self.run('report', 'record', '--format',
                                                       name).decode()))

    def check_slices(self, whole):
        cuts = [f'{whole.elapsed * share // 23}ns' for share in (5, 11, 18)]
        parts = [row for first, last in zip(['', *cuts], [*cuts, ''])
                 for row in self.report('--time', f'{first},{last}', judged=False) if row.elapsed]
        self.where = 'report --time, four times'
        self.check_span(parts)
        for name in ('elapsed', 'measured', 'reports', 'lost'):
            self.near(f'the sum of {name}', sum(getattr(row, name) for row in parts),
                      getattr(whole, name), 0)
        if not self.scenario.rotate:
            self.near('the sum of clocks', sum(row.values['GpuCoreClocks'] or 0 for row in parts),
                      whole.values['GpuCoreClocks'], 0)

    def check_each(self, whole):
        rows = self.report('--each', '-m', self.metrics(whole))
        self.check_rows(rows)
        self.check_order(rows)
        self.near('measured time', sum(row.measured for row in rows), whole.measured, 0)
        self.near('all time but the edges', sum(row.elapsed for row in rows),
                  whole.elapsed - (whole.unmeasured or {}).get('edge', 0), 0)

    @staticmethod
    def metrics(whole):
        return ','.join(whole.values)

    def check_trace(self, whole):
        rows = outputs.from_trace(self.run('export', 'record', '--to', 'perfetto', '-o', '-',
                                           '-m', self.metrics(whole)))
        self.check_rows(rows)
        self.near('measured time', sum(row.measured for row in rows), whole.measured, 0)

    def check_page(self, whole):
        totals, plot = outputs.from_page(self.run('export', 'record', '--to', 'html', '-o', '-',
                                                  '-I', self.interval).decode())
        totals.start, totals.end, totals.estimated = whole.start, whole.end, whole.estimated
        totals.marks |= whole.marks if totals.marks - {'edge'} else set()
        self.check_span([totals])
        for start, end, rate in plot:
            if rate is not None and not self.is_gated(whole.start + start, whole.start + end):
                self.near('the plotted clock rate', rate, 1e9,
                          1e6 if self.scenario.has_contexts else 1e8)

    def check_igt_file(self, whole):
        kind = 'xe-perf' if self.scenario.platform in scenarios.XE2 else 'i915-perf'
        self.run('export', 'record', '--to', kind, '-o', 'igt')
        row, = self.report('--metrics-file', scenarios.SETS_FILE, file='igt')
        self.near('the span', row.elapsed, whole.elapsed, self.period)
        # The file does not say how many reports were lost, so none can be counted across.
        self.within('measured time', row.measured,
                    whole.measured - (2 + whole.lost - whole.estimated) * self.period,
                    whole.measured, self.period)

    def check_diff(self, whole, plain):
        changes = json.loads(self.run('diff', plain, 'record', '--format', 'json'))
        clocks, = (row for row in changes if row['metric'] == 'GpuCoreClocks')
        self.near('the clock count', clocks['b'], whole.values['GpuCoreClocks'], 0)
        if not self.is_gated(whole.start, whole.end):
            self.near('the change of rate', clocks['rate_percent'], 0,
                      0.1 if self.scenario.has_contexts else 10)
        if whole.measured < whole.elapsed * 0.9 and not self.scenario.rotate and \
           whole.marks - {'edge'}:
            self.require(clocks['note'] and clocks['percent'] is None,
                         f'a gap passes for a change: {clocks}')

    def check_recording(self, plain):
        totals = self.report(judged=False)
        self.check_span(totals)
        whole, = totals
        self.not_counting = 'not counting' in whole.marks
        self.where = 'record'
        self.check_status(int(self.read('record.status')), self.read('record.err'),
                          self.not_counting)

        self.attempt(self.check_reports)
        self.attempt(self.check_slices, whole)
        self.attempt(self.check_each, whole)
        self.attempt(self.check_trace, whole)
        self.attempt(self.check_page, whole)
        self.attempt(self.check_diff, whole, plain)
        if self.scenario.has_contexts and not self.scenario.rotate:
            self.attempt(self.check_igt_file, whole)

    def attempt(self, check, *arguments):
        """Output that cannot be read is one more fault, and the other checks go on."""
        try:
            check(*arguments)
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            self.require(False, f'unreadable output: {error!r}')

    def check(self, plain):
        for verb in self.scenario.verbs + ('top',) * self.scenario.top:
            if verb == 'record':
                self.attempt(self.check_recording, plain)
            else:
                self.attempt(self.check_live, verb)
        return self.faults


def find_faults(scenario, folder, gpuperf, plain):
    journal = folder / 'journal'
    if not journal.exists() or not journal.read_text().endswith(' played\n'):
        log = folder / 'log'
        return ['it was not played to its end', *(log.read_text() if log.exists() else
                                                  '').splitlines()]
    return Checker(scenario, folder, gpuperf).check(plain)


def first_of_each(faults):
    """One fault of each command, since one mistake spoils many rows."""
    firsts = {}
    for fault in faults:
        firsts.setdefault(fault.split(', row')[0] if ', row' in fault else fault, fault)
    return firsts.values()


def parse_arguments():
    build = pathlib.Path(os.environ.get('GPUPERF_BUILD', TOP / 'build'))
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument('seeds', nargs='*', type=int)
    parser.add_argument('--known', action='store_true', help='also the scenarios with names')
    parser.add_argument('--gpuperf', type=os.path.abspath, default=build / 'bin/gpuperf')
    parser.add_argument('--no-build', action='store_true', help='use what is built already')
    parser.add_argument('--keep', metavar='FOLDER', help='work there, and play nothing twice')
    return parser.parse_args()


def main(arguments, work):
    chosen = scenarios.KNOWN[:None if arguments.known else 1]
    chosen += map(scenarios.draw, arguments.seeds)
    chosen[1:] = [one for one in chosen[1:] if os.environ.get('GPUPERF_TEST', '') in one.name]
    new = [one for one in chosen if not (work / one.name).exists()]
    for one in new:
        (work / one.name).mkdir(parents=True)
        (work / one.name / 'script').write_text(one.script())

    print(f'1..{len(chosen)}', flush=True)
    failed = new and subprocess.run(
        [TOP / 'scripts/vm', '--timeout', str(300 + 30 * len(new)),
         *['--no-build'] * arguments.no_build, '--', HERE / 'play.sh',
         arguments.gpuperf, *(one.name for one in new)],
        cwd=work, stdin=subprocess.DEVNULL, stdout=sys.stderr, check=False).returncode

    for number, one in enumerate(chosen, 1):
        faults = find_faults(one, work / one.name, arguments.gpuperf,
                             work / chosen[0].name / 'record')
        for line in (one, *first_of_each(faults)) if faults else ():
            print(f'# {line}')
        print(f'{"not " * bool(faults)}ok {number} {one.name}', flush=True)
        failed = failed or faults
    return int(bool(failed))


if __name__ == '__main__':
    given = parse_arguments()
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(main(given, pathlib.Path(given.keep or scratch).resolve()))
