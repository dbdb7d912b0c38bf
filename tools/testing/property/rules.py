# SPDX-License-Identifier: GPL-2.0-only
"""What must hold of any output: each value is right or marked, and the parts sum to the span."""

from truth import DARK

# A report's time is a whole tick, on a fitted line.
JITTER_NS = 2000


class Rules:
    def __init__(self, truth):
        self.truth = truth
        self.scenario = truth.scenario
        self.period = truth.scenario.period_ns
        self.where = ''
        self.faults = []

    def require(self, holds, text):
        if not holds:
            self.faults.append(f'{self.where}: {text}')

    def within(self, what, value, low, high, slack=0):
        self.require(value is not None and low - slack <= value <= high + slack,
                     f'{what} is {value}, not {low:.0f}' + (f' to {high:.0f}' * (low != high)))

    def near(self, what, value, expected, slack):
        self.within(what, value, expected, expected, slack)

    def _bounds(self, row):
        if row.start is None:
            return self.truth.start, self.truth.end
        return row.start, row.end

    def _slack(self, row):
        return JITTER_NS + row.rounding * row.elapsed

    def is_gated(self, start, end):
        return self.truth.time_in(('gate',), start - self.period, end + self.period) > 0

    def check_time(self, row):
        """Dark time is never measured, and a row names what it did not measure."""
        start, end = self._bounds(row)
        slack = self._slack(row)
        if row.unmeasured is not None and row.measured is not None:
            self.near('measured and unmeasured time', row.measured + sum(row.unmeasured.values()),
                      row.elapsed, row.rounding * row.elapsed)
        if row.context:
            return

        # Gating can start and end within a period that counts.
        blur = 2 * self.period * self.is_gated(start, end)
        self.within('measured time', row.measured, 0,
                    row.elapsed - self.truth.time_in(DARK, start, end) + blur, slack)
        if row.marks is None:
            return
        self.require(row.marks <= self.truth.possible_causes() | {'lost'},
                     f'{row.marks} has a cause that never arose')
        for kind, cause in DARK.items():
            if self.truth.time_in((kind,), start, end) > 3 * self.period:
                self.require(cause in row.marks or self._may_hide_a_cause(row),
                             f'{cause} is not among {row.marks or "its marks"}')
        if not row.marks and not row.lost and row.measured is not None:
            self.near('measured time with no mark', row.measured, row.elapsed, 3 * self.period)

    def _may_hide_a_cause(self, row):
        """Reports that were lost cannot tell of gating, nor a closed stream of anything."""
        return row.lost > row.estimated or 'switch' in row.marks

    def check_values(self, row):
        start, end = self._bounds(row)
        slack = self._slack(row)
        measured = row.elapsed if row.measured is None else row.measured
        clocks, busy = row.values.get('GpuCoreClocks'), row.values.get('BusyClocks')
        percent = row.values.get('GpuBusy')
        gated = self.is_gated(start, end)

        if not measured:
            self.require(all(value is None for value in row.values.values()),
                         f'nothing was measured, but it shows {row.values}')
            return

        # An SPM sample after a gap has only an estimate of its length.
        if not self.scenario.has_contexts:
            slack += self.period * (1 + len(self.truth.stretches)) + measured / 50
        least = measured - 2 * self.period * gated
        if gated and row.lost > row.estimated:
            least -= self.truth.time_in(('gate',), start, end)
        if self.scenario.rotate:
            most = row.elapsed - (0 if row.context or 'switch' in (row.marks or ()) else
                                  self.truth.time_in(DARK, start, end) - 2 * self.period * gated)
            self.within('the scaled clock count', clocks, least, most, slack)
        else:
            self.within('the clock count', clocks, least, measured, slack)

        if row.context:
            self._check_context(row, percent)
        elif percent is not None and not gated:
            true = self.truth.busy_clocks(start, end)
            low, high = max(0, true - (row.elapsed - measured)), min(true, measured)
            # A format without times leaves it open where the span lay, to within its edges.
            slack += 2 * self.period * (row.start is None)
            self.within('GpuBusy times the measured time', percent / 100 * measured, low, high,
                        slack)
            if not self.scenario.rotate:
                self.within('BusyClocks', busy, low, high, slack)

    def _check_context(self, row, percent):
        if row.context == 'unknown':
            return
        self.within(f'the time of {row.context}', row.elapsed, 0,
                    self.truth.owner_time(row.context, row.start, row.end),
                    JITTER_NS + row.elapsed / 1000)
        if percent is not None and row.measured > self.period:
            self.near(f'GpuBusy of {row.context}', percent, self.truth.owner_load(row.context), 0.5)

    def check_rows(self, rows):
        self.require(rows, 'there are no rows')
        where = self.where
        for index, row in enumerate(rows):
            self.where = f'{where}, row {index}'
            self.check_time(row)
            self.check_values(row)
        self.where = where

    def check_order(self, rows):
        for before, row in zip(rows, rows[1:]):
            self.require(row.start == before.end or (row.context and row.start == before.start),
                         f'a row ends at {before.end}, and the next starts at {row.start}')

    def check_span(self, rows):
        """The rows make up the span, and measure all of it that they could."""
        truth = self.truth
        self.check_rows(rows)
        self.check_order(rows)
        if not rows:
            return

        start = truth.start
        if self.scenario.last:
            start = max(start, truth.end - sum(row.elapsed for row in rows))
        # A unit with no markers gives the report after a command's end too.
        slack = 1.5 * self.period + sum(self._slack(row) for row in rows)
        self.near('the span', sum(row.elapsed for row in rows), truth.end - start, slack)
        if rows[0].start is not None:
            self.near("the span's start", rows[0].start, start, slack)
        if self.scenario.rotate or rows[0].measured is None:
            return

        hindered = truth.time_in({kind for kind, _, _ in truth.stretches}, start, truth.end)
        unread = sum(row.lost - row.estimated for row in rows)
        margins = 3 * (1 + len(truth.stretches)) + unread
        self.within('all measured time', sum(row.measured for row in rows),
                    truth.end - start - hindered - margins * self.period, truth.end - start, slack)

    def check_status(self, status, messages, marked):
        """@marked says whether the totals were marked as not counting, which they are held to."""
        self.require(status == marked, f'the exit status is {status}: {messages!r}')
        self.require(('not counting' in messages) == marked, f'the messages are {messages!r}')
