// SPDX-License-Identifier: MIT
// What html.c wrote, and the part of it that is in view. Times are nanoseconds since the
// recording began. Text from the recording enters the document only through textContent,
// attributes and fillText().
'use strict';

const byId = id => document.getElementById(id);
const readJson = id => JSON.parse(byId(id).textContent);

// A section is one span of one unit.
const data = readJson('data');
data.markers.sort((a, b) => a.time - b.time);
const spans = data.sections.filter(section => section.elapsed !== '0');
const whole = {
  from: Math.min(...spans.map(section => section.start)),
  to: Math.max(...spans.map(section => section.end)),
};
let view = whole;

// The rows that have a canvas, by canvas. Each can paint() itself and give a reading() at a time.
const plots = new Map();

// The index of the first of some sorted times that is later than a time.
function firstAfter(times, time) {
  let low = 0, high = times.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (times[middle] > time)
      high = middle;
    else
      low = middle + 1;
  }
  return low;
}
