// SPDX-License-Identifier: MIT
// What the page and each section open with: notices, the contents, the summary and hot spots.

// Many notices would push the summary off the screen, so they fold.
function addNotices() {
  const notices = byId('notices');
  notices.hidden = !data.notes.length;
  notices.open = data.notes.length <= 2;
  notices.firstElementChild.textContent = `${data.notes.length} notice${data.notes.length === 1 ? '' : 's'}`;
  data.notes.forEach(text => add(byId('notes'), 'li', text));
}

// A section is many screens long, so the others' answers would be hard to find.
function addContents() {
  byId('contents').hidden = data.sections.length < 2;
  for (const {title, summary, profile, element} of data.sections) {
    const entry = add(byId('contents'), 'button', title);
    add(entry, 'small', summary?.verdict.split(':')[0] ?? (profile ? 'Hot spots' : ''));
    entry.addEventListener('click', () => element.scrollIntoView());
  }
}

function addSummary(parent, {summary, elapsed}) {
  const card = add(parent, 'div', '', 'summary');
  const figures = [['busy', summary.busy, 'percent'], ['clock', summary.frequency, 'hz'], ['memory traffic', summary.bandwidth, 'bytes/s']]
    .filter(([, value]) => value !== null).map(([name, value, units]) => `${name} ${quantity(value, {units})}`);
  add(card, 'p', summary.verdict);
  add(card, 'small', summary.advice);
  if (figures.length)
    add(card, 'div', `In all ${duration(elapsed)}: GPU ${figures.join(', ')}`, 'headline');
  for (const {name, percent, busy, symbol} of summary.parts) {
    const part = add(card, 'div', '', 'part');
    add(part, 'span', name).title = symbol;
    add(add(part, 'span', '', 'meter'), 'span').style.width = Math.min(percent, 100) + '%';
    add(part, 'span', `${percent.toFixed(1)} % of peak`, 'total');
    add(part, 'span', busy === null ? '' : `${busy.toFixed(1)} % while busy`, 'total');
  }
}

function addHotSpots(parent, caption, profile, spots, columns) {
  if (!spots.length)
    return;
  const table = add(add(parent, 'div', '', 'spots'), 'table');
  const share = (part, total) => digits(100 * part / total, 3) + ' %';
  const cells = Object.entries({Share: spot => share(spot.samples, profile.samples), Samples: spot => whole64(spot.samples), ...columns})
    .filter(([, text]) => spots.some(text));
  const mainReasons = spot => profile.reasons.map((reason, i) => ({...reason, count: spot.counts[i]}))
    .filter(({count}) => count).sort((a, b) => b.count - a.count).slice(0, 3);

  add(table, 'caption', caption);
  const head = add(table, 'tr');
  [...cells.map(([heading]) => heading), 'Main reasons'].forEach(heading => add(head, 'th', heading));
  for (const spot of spots) {
    const row = add(table, 'tr');
    cells.forEach(([heading, text]) => add(row, 'td', text(spot) ?? '').title = heading === 'Line' && spot.file || '');
    add(row, 'td', mainReasons(spot).map(({name, meaning, count}, i) =>
      `${share(count, spot.samples)} ${name}` + (i ? '' : ` (${meaning})`)).join(', '));
  }
}

function addProfile(parent, {profile}) {
  const Kernel = spot => spot.kernel, Line = spot => spot.file && `${spot.file.split('/').pop()}:${spot.line}`;
  addHotSpots(parent, 'Stalls by kernel', profile, profile.kernels, {Kernel: spot => spot.kernel ?? 'unknown'});
  addHotSpots(parent, 'Stalls by source line', profile, profile.lines, {Line, Function: spot => spot.function});
  addHotSpots(parent, `Hot spots: ${profile.spots.length} of ${whole64(profile.addresses)} addresses`, profile, profile.spots,
    {Address: spot => spot.address, Kernel, Line, Instruction: spot => spot.instruction});
}
