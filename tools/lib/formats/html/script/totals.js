// SPDX-License-Identifier: MIT
// The totals of a range, from the sums and the compiled equations that sums.c wrote. This
// follows metrics/operators.h and analysis/totals.c, and the tests compare it with "report".

const STATE = Object.fromEntries(data.states.map((name, number) => [name, number]));
const hasValue = state => state < STATE['not measured'];
const NOT_MEASURED = {total: null, state: STATE['not measured']};
const least = (a, b) => a < b ? a : b, greatest = (a, b) => a > b ? a : b;
const isShift = count => count >= 0n && count <= 126n;

// Integers are BigInts, and reals are numbers. A result that is out of range is not finite.
const OPERATORS = {
  REAL: a => Number(a), INTEGER: a => Number.isFinite(a) ? BigInt(Math.trunc(a)) : NaN,
  UADD: (a, b) => a + b, USUB: (a, b) => a - b, UMUL: (a, b) => a * b, UDIV: (a, b) => b ? a / b : 0n,
  FADD: (a, b) => a + b, FSUB: (a, b) => a - b, FMUL: (a, b) => a * b, FDIV: (a, b) => b ? a / b : 0,
  UMIN: least, UMAX: greatest, FMIN: least, FMAX: greatest,
  UGT: (a, b) => BigInt(a > b), UGTE: (a, b) => BigInt(a >= b),
  ULT: (a, b) => BigInt(a < b), ULTE: (a, b) => BigInt(a <= b), '==': (a, b) => BigInt(a === b),
  AND: (a, b) => a & b, OR: (a, b) => a | b, XOR: (a, b) => a ^ b, '&&': (a, b) => BigInt(!!(a && b)),
  '<<': (a, b) => isShift(b) ? a << b : NaN, '>>': (a, b) => isShift(b) ? a >> b : 0n,
  RATIO: (a, b) => a / b, IF: a => a, AT_LEAST: a => a, AT_MOST: a => a,
};

// The state that an operator gives its result, by its second operand.
const QUALIFIERS = {
  RATIO: b => b ? 'exact' : 'not measured', IF: b => b ? 'exact' : 'not measured',
  AT_LEAST: b => b ? 'at least' : 'exact', AT_MOST: b => b ? 'at most' : 'exact',
};

function evaluateNodes(config, sums) {
  const numbers = [];
  for (const [operator, a, b] of config.nodes) {
    if (operator === 'INPUT') {
      numbers.push({value: sums.values[a].reduce(greatest, 0n), state: sums.states[a]});
    } else if (operator === 'CONSTANT') {
      numbers.push({value: typeof a === 'string' ? BigInt(a) : a, state: b});
    } else {
      const given = STATE[QUALIFIERS[operator]?.(numbers[b].value) ?? 'exact'];
      const state = Math.max(numbers[a].state, numbers[b].state, given);
      const value = hasValue(state) ? OPERATORS[operator](numbers[a].value, numbers[b].value) : 0;
      numbers.push({value, state: Number.isFinite(Number(value)) ? state : STATE['out of range']});
    }
  }
  return numbers;
}

// An input is a count, or else a list of counts of which it takes the greatest.
function addEntry(sums, [, , , ns, notCounting, inputs, states]) {
  sums.measured += ns;
  sums.still ||= notCounting > 0;
  sums.counted ||= ns > 0 || !notCounting;
  inputs.forEach((input, index) => {
    const values = sums.values[index] ??= [];
    (Array.isArray(input) ? input : [input]).forEach((count, i) => values[i] = (values[i] ?? 0n) + BigInt(count));
    sums.states[index] = Math.max(sums.states[index] ?? 0, states?.[index] ?? 0);
  });
}

// Reports belong to the range in which they end, and a gap is cut at its edges.
function sumRange(ledger, from, to) {
  const range = {elapsed: 0, measured: 0, routine: 0, configs: new Map()};
  for (const entry of ledger.entries) {
    const [config, start, end, ns, notCounting] = entry;
    if (typeof config === 'string') {
      const part = Math.max(ns - Math.max(from - start, 0) - Math.max(end - to, 0), 0);
      range.elapsed += part;
      range.routine += config === 'routine' ? part : 0;
    } else if ((end > from || !from) && end <= to) {
      if (!range.configs.has(config))
        range.configs.set(config, {measured: 0, values: [], states: []});
      addEntry(range.configs.get(config), entry);
      range.elapsed += ns + notCounting;
      range.measured += ns;
    }
  }
  return range;
}

// One total from the values of the configs that have the metric.
function combineConfigs(cell, metric, rotates, range) {
  if (!cell.parts.length)
    return {total: null, state: STATE[cell.still ? 'not counting' : 'not measured']};

  const measured = cell.parts.reduce((sum, part) => sum + part.ns, 0);
  const covered = rotates && metric.rate ? range.measured + range.routine : measured;
  const state = Math.max(measured < covered ? STATE.scaled : 0, ...cell.parts.map(part => part.state));
  const result = {total: cell.parts[0].value, state, covered, share: measured / range.elapsed};
  if (!hasValue(state))
    return {...result, total: null};
  if (cell.parts.length === 1 && measured === covered)
    return result;
  if (!measured)
    return NOT_MEASURED;

  const number = typeof result.total === 'bigint' ? BigInt : Number;
  const sum = cell.parts.reduce((sum, {value, ns}) => sum + value * number(metric.rate ? covered : ns), number(0));
  return {...result, total: (number === BigInt ? sum + BigInt(measured) / 2n : sum) / number(measured)};
}

// The bounds that the sums allow nearest to a view, as times of the section; null for all of it.
function boundsOf(section, {from, to}) {
  if (from <= section.start && to >= section.end || !byId(section.sumsId))
    return null;
  const {step} = section.ledger ??= readJson(section.sumsId);
  const onGrid = time => Math.max(Math.round((time - section.origin) / step), 0) * step;
  const first = Math.max(from <= section.start ? 0 : onGrid(from), data.from);
  const last = to >= section.end ? Math.ceil((section.end - section.origin) / step) * step : onGrid(to);
  return {from: first, to: Math.min(last > first ? last : first - first % step + step, data.to || Infinity)};
}

function totalsOf(section, {from, to}) {
  const {ledger, metrics} = section, range = sumRange(ledger, from, to);
  const cells = metrics.map(() => ({parts: []}));
  for (const [index, sums] of range.configs) {
    const config = ledger.configs[index], numbers = evaluateNodes(config, sums);
    for (const [column, node] of config.bindings) {
      const {value, state} = numbers[node];
      const fits = typeof value !== 'bigint' || BigInt.asUintN(64, value) === value;
      cells[column].still ||= sums.still;
      if (sums.counted && state !== STATE['not measured'])
        cells[column].parts.push({value, ns: sums.measured, state: fits || !hasValue(state) ? state : STATE['out of range']});
    }
  }
  return {...range, values: cells.map((cell, i) => combineConfigs(cell, metrics[i], section.sets.length > 1, range))};
}
