// SPDX-License-Identifier: MIT
// Numbers for people.

const digits = (value, most) => value.toLocaleString('en', {maximumSignificantDigits: most});
const whole64 = count => BigInt(count).toLocaleString('en');

function scaled(value, suffixes, most) {
  let step = 0;
  value = Number(value.toPrecision(most));
  while (step < suffixes.length - 1 && Math.abs(value) >= 1000 ** (step + 1))
    step++;
  return digits(value / 1000 ** step, most) + suffixes[step];
}

const duration = (ns, most = 4) => scaled(Number(ns), [' ns', ' µs', ' ms', ' s'], most);

const UNIT_SYMBOLS = new Map([['hz', 'Hz'], ['bytes', 'B'], ['bytes/s', 'B/s']]);

// A value of a metric. A count is shown per second unless it is a total.
function quantity(value, metric, perSecond = metric.rate) {
  if (metric.units === 'percent')
    return digits(value, 4) + ' %';
  if (metric.units === 'ns')
    return duration(value) + (perSecond ? '/s' : '');
  const unit = UNIT_SYMBOLS.get(metric.units);
  const number = unit ? scaled(value, [' ', ' k', ' M', ' G', ' T'], 4) + unit :
    `${scaled(value, ['', ' k', ' M', ' G', ' T'], 4)} ${metric.units}`;
  return number + (perSecond ? '/s' : '');
}

// A time, exactly, as the command's --time takes it.
function timeArgument(ns) {
  const [unit, size] = Object.entries({s: 1e9, ms: 1e6, us: 1e3, ns: 1}).find(([, size]) => ns % size === 0);
  return ns / size + unit;
}
