// SPDX-License-Identifier: GPL-2.0-only
// Appended to an exported page: use it as a person would, and write down what it shows.
{
  const canvas = document.querySelector('td canvas'), box = canvas.getBoundingClientRect();
  const fifths = [0.1, 0.3, 0.5, 0.7, 0.9];
  const all = selector => [...document.querySelectorAll(selector)];
  const point = (type, part) => canvas.dispatchEvent(
    new PointerEvent(type, {bubbles: true, clientX: box.left + part * box.width}));

  const hover = part => {
    point('pointermove', part);
    return document.getElementById('tip').textContent;
  };

  // Where the solid line lies in a column of pixels, or whether the column is tinted red.
  const ink = part => {
    const pixels = canvas.getContext('2d').getImageData(part * canvas.width, 0, 1, canvas.height).data;
    const rows = [...Array(canvas.height).keys()].map(y => pixels.slice(4 * y, 4 * y + 4));
    const line = rows.findIndex(([red, , blue, alpha]) => alpha > 150 && blue > red + 100) / rows.length;
    if (rows.every(([red, , blue]) => red > blue))
      return 'gap';
    return line > 0.85 ? 'zero' : line > 0.5 && line < 0.65 ? 'half' : line;
  };

  const range = () => {
    draw();
    return document.getElementById('range').textContent;
  };

  const seen = {
    title: document.title,
    strays: all('img, b, i').length,
    names: all('th').map(name => name.textContent),
    totals: Object.fromEntries(all('tr').map(row => [row.cells[0].firstChild.data, row.cells[1].textContent])),
    readings: fifths.map(hover),
    inks: fifths.map(ink),
    ranges: [range()],
  };
  point('pointerdown', 0.25);
  point('pointerup', 0.75);
  seen.ranges.push(range());
  document.getElementById('reset').click();
  seen.ranges.push(range());

  document.body.append(Object.assign(document.createElement('pre'),
    {id: 'probe', textContent: JSON.stringify(seen)}));
}
