// Numbers the defects and flaws on the map, so that no number covers another. Lengths are in pixels.

const LINE = 15;

/** The steps to a number from the top of its mark, nearest first. Only a spot has it beside or below. */
const OFFSETS = Array.from({ length: 61 }, (_, step) => 2 * step - 60)
  .flatMap((dx) => [-7.9, -6.9, -5.9, -4.9, -3.9, -2.9, -1.9, -0.9, 0.3, 1.5].map((lines) => ({ dx, dy: lines * LINE })))
  .map(({ dx, dy }) => ({ dx, dy, cost: Math.abs(dx) + (dy < 0 ? -0.6 * dy : 2 + 0.5 * dy) }))
  .sort((a, b) => a.cost - b.cost);

const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;

/** Returns plotly's annotations for the marks in view, and the room that they need above the map. */
function placeLabels(marks, view, width, height) {
  const pixels = (value, [first, last], size) => clamp((value - first) / (last - first), 0, 1) * size;
  const boxes = marks
    .map((mark) => {
      const [left, right] = mark.x.map((x) => pixels(x, view.x, width));
      const [top, bottom] = mark.y.map((y) => height - pixels(y, view.y, height)).sort((a, b) => a - b);
      return { mark, left, right, top, bottom };
    })
    .filter((box) => box.right > box.left && box.bottom > box.top);

  const [taken, annotations] = [[], []];
  const isFree = (box) =>
    box.left > -MARGIN.l &&
    box.right < width + MARGIN.r &&
    box.bottom < height &&
    !taken.some((other) => overlap(box, other));
  const isClear = (box) => isFree(box) && !boxes.some((other) => overlap(box, other));
  for (const { mark, left, right, top, bottom } of boxes) {
    const [x, half] = [(left + right) / 2, 4 * mark.text.length + 2.5];
    // The numbers of stripes stand above the whole map.
    const y = mark.is_spot ? top : 0;
    const boxAt = ({ dx, dy }) => ({ left: x + dx - half, right: x + dx + half, top: y + dy - 7.4, bottom: y + dy + 7.4 });
    const middle = { dx: 0, dy: (bottom - top) / 2 };
    const inside = mark.is_spot && right - left > 2 * half + 6 && bottom - top > LINE + 2 && isFree(boxAt(middle));
    const offset = inside ? middle : OFFSETS.find((each) => (each.dy < 0 || mark.is_spot) && isClear(boxAt(each)));
    // A number that finds no place appears once the reader zooms in.
    if (!offset) continue;
    taken.push(boxAt(offset));
    annotations.push({
      ...{ text: mark.text, name: mark.target, captureevents: true, borderpad: 0, borderwidth: 0 },
      ...{ xref: "paper", yref: "paper", x: x / width, y: 1 - top / height, ax: offset.dx, ay: offset.dy + y - top },
      ...{ arrowhead: 0, arrowwidth: 0.6, arrowcolor: inside ? "transparent" : "#6d7780", bgcolor: "#ffffffe6", font: { color: mark.color } },
    });
  }
  // Later numbers cover earlier lines, so the farthest go first.
  annotations.sort((a, b) => a.ay - b.ay);
  return { annotations, above: 2 - Math.min(0, ...taken.map((box) => box.top)) };
}
