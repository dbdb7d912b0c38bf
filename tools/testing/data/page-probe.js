// SPDX-License-Identifier: GPL-2.0-only
// Appended to an exported page: use it as a person would, and tell the parent frame what it shows.

async function probePage(name) {
  const all = selector => [...document.querySelectorAll(selector)];
  const text = id => document.getElementById(id).textContent;
  const nameOf = row => row.querySelector('th div').firstChild.data;
  const rowOf = wanted => all('tr.row').find(row => nameOf(row) === wanted);
  const canvasOf = wanted => rowOf(wanted).querySelector('canvas');
  const wait = ms => new Promise(resolve => setTimeout(resolve, ms));
  const value = () => text('tip').split('\n')[1];
  const fifths = [0.1, 0.3, 0.5, 0.7, 0.9];

  // A frame need not be painted here, so each action draws at once.
  const point = (canvas, type, part, pointerType = 'mouse') => {
    const box = canvas.getBoundingClientRect();
    canvas.dispatchEvent(new PointerEvent(type,
      {bubbles: true, pointerType, clientX: box.left + part * box.width, clientY: box.top + 5}));
    draw();
  };
  const hover = (canvas, part) => (point(canvas, 'pointermove', part), text('tip'));
  const drag = (canvas, from, to) => (point(canvas, 'pointerdown', from), point(canvas, 'pointerup', to));
  const press = (...keys) => keys.forEach(key => {
    document.activeElement.dispatchEvent(new KeyboardEvent('keydown', {bubbles: true, key}));
    draw();
  });
  const showAll = () => (document.getElementById('reset').click(), draw());
  const filter = words => {
    Object.assign(document.getElementById('filter'), {value: words}).dispatchEvent(new Event('input'));
    draw();
  };
  const visit = async address => {
    await wait(500);
    await new Promise(resolve => Object.assign(window, {onhashchange: resolve}).location.hash = address);
    draw();
  };

  const pixelsAt = (canvas, part) => {
    const pixels = canvas.getContext('2d').getImageData(part * canvas.width, 0, 1, canvas.height).data;
    return [...Array(canvas.height).keys()].map(y => pixels.slice(4 * y, 4 * y + 4));
  };
  const levelAt = (canvas, part) =>
    pixelsAt(canvas, part).findIndex(([red, , blue, alpha]) => alpha > 150 && blue > red + 100) / canvas.height;

  // Where the solid line lies in a column of pixels, or whether the column is tinted red.
  const ink = (canvas, part) => {
    const line = levelAt(canvas, part);
    if (pixelsAt(canvas, part).every(([red, , blue]) => red > blue))
      return 'gap';
    return line > 0.85 ? 'zero' : line > 0.5 && line < 0.65 ? 'half' : line;
  };

  const textsOn = canvas => {
    const pen = canvas.getContext('2d'), texts = [];
    pen.fillText = words => texts.push(words);
    draw();
    delete pen.fillText;
    return texts;
  };

  const probes = {
    drawing() {
      const canvas = canvasOf('Busy'), total = rowOf('Bytes').cells[1];
      const seen = {
        readings: fifths.map(part => hover(canvas, part)),
        inks: fifths.map(part => ink(canvas, part)),
        bytes: [total.firstChild.data, total.lastChild.textContent, total.title],
        lanes: all('tr.lane').map(row => `${nameOf(row)} ${row.cells[1].textContent}`),
        labels: textsOn(canvasOf('Markers')),
        ranges: [],
        scopes: [],
      };
      for (const act of [() => {}, () => drag(canvas, 0.25, 0.75), showAll]) {
        act();
        seen.ranges.push(text('range'));
        seen.scopes.push(text('scope'));
      }
      return seen;
    },

    async input() {
      const canvas = canvasOf('Busy'), seen = {};
      const reading = () => `${text('tip').split(' ')[0]} ${value()}`;

      document.getElementById('filter').focus();
      drag(canvas, 0.1, 0.2);
      seen.afterDrag = document.activeElement.tagName;
      hover(canvas, 0.5);
      seen.panned = [value(), (press(...Array(5).fill('ArrowRight')), value())];

      document.body.style.paddingBottom = '3000px';
      scrollTo(0, 1000);
      draw();
      seen.scrolled = !document.getElementById('tip').hidden;
      scrollTo(0, 0);

      showAll();
      hover(canvas, 0.1);
      seen.keys = [['.'], ['>', '>', '>', '>'], ['ArrowDown']].map(keys => (press(...keys), reading()));

      for (const type of ['pointerdown', 'pointerup'])
        point(canvas, type, 0.3, 'touch');
      seen.tapped = !document.getElementById('tip').hidden && value();

      drag(canvas, 128 / 640, 256 / 640);
      filter('busy');
      await wait(500);
      seen.address = location.hash;
      await visit('time=5000000,15000000&filter=bytes');
      seen.loaded = [text('range'), ...all('tr.row:not([hidden])').map(nameOf)];

      await visit('');
      document.body.style.width = '390px';
      seen.phone = [
        all('tr.row th').every(name => name.clientWidth > 150 && name.scrollWidth <= name.clientWidth),
        canvas.clientWidth > 300 && document.body.scrollWidth <= 390,
      ];
      return seen;
    },

    async part() {
      const scope = text('scope');
      await visit('time=420000000,480000000');
      return {scope, inGap: [(hover(canvasOf('Bytes'), 0.5), value()), ...textsOn(canvasOf('Bytes'))]};
    },

    answers: () => ({
      first: document.querySelector('section:not(#pinned) > :nth-child(2) > *').className,
      provenance: all('.provenance').map(line => line.textContent),
      verdict: all('.summary p').map(line => line.textContent),
      parts: all('.part').map(part => part.firstChild.textContent),
      headline: all('.headline').map(line => line.textContent),
      busiest: all('.part').slice(0, 1).flatMap(part => [...part.querySelectorAll('.total')].map(cell => cell.textContent)),
      rounded: [quantity(999.99e6, {units: 'hz'}), duration(999999)],
      lanes: Object.fromEntries(all('tr.lane').map(row => [nameOf(row), row.cells[1].textContent])),
      spots: all('.spots tr').map(row => [...row.cells].map(cell => cell.textContent)),
    }),

    million: () => ({readings: fifths.map(part => hover(canvasOf('Busy'), part))}),

    rotation() {
      const canvas = canvasOf('Busy'), parts = [...Array(99).keys()].map(n => (n + 1) / 100);
      return {
        alarms: all('.bad').length + parts.filter(part => ink(canvas, part) === 'gap').length,
        switching: hover(canvas, 0.5).includes('switching sets'),
        small: levelAt(canvas, 0.85) > 0.7 && levelAt(canvas, 0.85) * canvas.height <= canvas.height - 7,
      };
    },

    hostile: () => ({title: document.title, strays: all('img, b, i').length, names: all('th').map(name => name.textContent)}),

    gpus() {
      filter('LNL gpucoreclocks');
      const filtered = all('tr.row:not([hidden])').map(row => `${row.querySelector('.unit').textContent} ${nameOf(row)}`);
      filter('');
      all('section:not(#pinned)').map(section => section.querySelector('tr:not(.lane) .pin')).forEach(pin => pin?.click());
      return {filtered, contents: all('#contents button').map(entry => entry.firstChild.data), pinned: all('#pinned .unit').map(unit => unit.textContent)};
    },

    // Drag over seeded ranges in each section, and read the exact totals and the bounds.
    ranges() {
      const ranges = [];
      let seed = 1, strays = 0;
      const random = () => (seed = seed * 48271 % 2147483647) / 2147483647;

      for (const section of data.sections.filter(({metrics}) => metrics.length)) {
        const partAt = share => (section.start + share * (section.end - section.start) - whole.from) / (whole.to - whole.from);
        for (let i = 0; i < 8; i++) {
          const from = i ? 0.6 * random() : 0;
          showAll();
          drag(byId('axis'), partAt(from), partAt(from + 0.05 + 0.6 * random()));
          const rows = [...section.element.querySelectorAll('tr.row:not(.lane)')];
          strays += data.sections.filter(({start, end, metrics}) => (end <= view.from || start >= view.to) &&
            metrics.some(({row}) => row.total.title)).length;
          if (!section.bounds.hidden)
            ranges.push({
              device: section.title.match(/\d+/)[0],
              run: section.run || 1,
              options: section.bounds.querySelector('code').textContent.replace('gpuperf report ', ''),
              values: Object.fromEntries(rows.map(row => [nameOf(row), parseFloat(row.cells[1].title.replaceAll(',', ''))])),
            });
        }
      }
      return {ranges, strays};
    },
  };

  await wait(100);
  const seen = await Promise.resolve().then(probes[name.replace(/\d+$/, '')]).catch(error => ({error: error.stack}));
  parent.postMessage(`\n${name} ${JSON.stringify(seen)}\n`, '*');
}
