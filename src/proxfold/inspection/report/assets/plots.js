// Draws the figures that plots.py and close_ups.py describe, and keeps those of the plate in step.

const MARGIN = { l: 54, r: 14, b: 40 };
// The text of an A4 page with margins of 20 mm is 642 pixels wide.
const PRINT_WIDTH = 640;
const LEAST_MAP_HEIGHT = 72;
const CONFIG = { displayModeBar: false, doubleClick: false, showTips: false };

const byId = (id) => document.getElementById(id);
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const lengthOf = ([first, last]) => Math.abs(last - first);

/** The plots that share the position axis. Maps share their second axis too. */
class LinkedPlots {
  constructor(figures, whole) {
    Object.assign(this, { figures, whole, view: whole, printing: false });
    this.draw();
    for (const id of Object.keys(figures)) {
      byId(id).on("plotly_relayout", (change) => this.follow(change, figures[id]));
      byId(id).on("plotly_doubleclick", () => this.show(whole));
    }
  }

  follow(change, figure) {
    const range = (axis) => `${axis}axis.range[0]` in change && [0, 1].map((end) => change[`${axis}axis.range[${end}]`]);
    const [x, y] = [range("x"), figure.is_map && range("y")];
    if (x || y) this.show({ x: x || this.view.x, y: y || this.view.y });
  }

  show(view) {
    this.view = { x: this.within(view.x, this.whole.x), y: this.within(view.y, this.whole.y) };
    this.draw();
  }

  /** Moves a range back onto the plate, and gives it the direction of the whole. */
  within(range, whole) {
    const length = clamp(lengthOf(range), lengthOf(whole) / 1e4, lengthOf(whole));
    const first = clamp(Math.min(...range), Math.min(...whole), Math.max(...whole) - length);
    return whole[0] < whole[1] ? [first, first + length] : [first + length, first];
  }

  /** Scales the position axis about its centre, and moves it by a share of its length. */
  step(factor, shift) {
    const [left, right] = this.view.x;
    const [centre, half] = [(left + right) / 2 + shift * (right - left), (factor * (right - left)) / 2];
    this.show({ ...this.view, x: [centre - half, centre + half] });
  }

  draw() {
    const view = this.printing ? this.whole : this.view;
    const room = (this.printing ? PRINT_WIDTH : byId("plate").parentElement.clientWidth) - MARGIN.l - MARGIN.r;
    // A tall plate narrows all plots, so that its maps keep their shape and the axes still line up.
    const aspect = lengthOf(this.whole.y) / lengthOf(this.whole.x);
    const tallest = this.printing ? 380 : clamp(innerHeight - 330, 320, 640);
    const width = Math.min(room, tallest / Math.min(aspect, 1));
    const mapHeight = clamp(width * aspect, LEAST_MAP_HEIGHT, tallest);
    for (const [id, { data, layout, is_map, height, marks }] of Object.entries(this.figures)) {
      const inner = is_map ? mapHeight : height;
      const labels = placeLabels(marks ?? [], view, width, inner);
      const top = Math.max(layout.margin.t, labels.above);
      const fixedrange = !is_map || mapHeight === LEAST_MAP_HEIGHT;
      const sized = {
        ...layout,
        ...touchMode(),
        width: width + MARGIN.l + MARGIN.r,
        height: inner + top + MARGIN.b,
        margin: { ...MARGIN, t: top, autoexpand: false },
        xaxis: { ...layout.xaxis, range: [...view.x] },
        yaxis: { ...layout.yaxis, fixedrange, ...(is_map && { range: [...view.y] }) },
        annotations: [...(layout.annotations ?? []), ...labels.annotations],
      };
      Plotly.react(id, data, sized, CONFIG);
    }
    byId("view").textContent = `${view.x.map((end) => end.toFixed(1)).join(" to ")} mm`;
  }
}

// A finger that drags across a plot must still scroll the page; the buttons do the zooming.
const touchMode = () => (matchMedia("(pointer: coarse)").matches ? { dragmode: false } : {});

async function start() {
  const [library, text] = await Promise.all([unzipped("plotly"), unzipped("figures")]);
  document.head.append(Object.assign(document.createElement("script"), { textContent: library }));
  const { template, whole, linked, others, close_ups } = JSON.parse(text, unpacked);
  for (const figure of Object.values({ ...linked, ...others, ...close_ups })) figure.layout.template = template;

  document.body.dataset.plots = "started";
  const plots = new LinkedPlots(linked, whole);
  const drawOthers = () => {
    for (const [id, { data, layout }] of Object.entries(others)) {
      const width = plots.printing ? PRINT_WIDTH : byId(id).parentElement.clientWidth;
      Plotly.react(id, data, { ...layout, ...touchMode(), width }, { ...CONFIG, doubleClick: "reset" });
    }
  };
  drawOthers();

  const goTo = (target) => byId(target) && location.assign(`#${target}`);
  byId("plate").on("plotly_click", ({ points }) => goTo(points[0].customdata));
  byId("plate").on("plotly_clickannotation", ({ annotation }) => goTo(annotation.name));
  for (const row of document.querySelectorAll("tr[data-target]")) row.onclick = () => goTo(row.dataset.target);
  for (const button of document.querySelectorAll("[data-step]")) button.onclick = () => plots.step(...JSON.parse(button.dataset.step));
  for (const link of document.querySelectorAll("[data-zoom]")) link.onclick = () => plots.show(close_ups[link.dataset.zoom].view);
  byId("whole").onclick = () => plots.show(whole);

  const waiting = Object.entries(close_ups);
  const drawCloseUp = ([id, { data, layout }]) => Plotly.newPlot(`${id}-plot`, data, { ...layout, dragmode: false }, CONFIG);
  const redraw = (printing) => {
    plots.printing = printing;
    plots.draw();
    drawOthers();
  };
  let pageWidth = document.body.clientWidth;
  addEventListener("resize", () => {
    if (!plots.printing && pageWidth !== document.body.clientWidth) redraw(false);
    pageWidth = document.body.clientWidth;
  });
  const folded = [];
  addEventListener("beforeprint", () => {
    waiting.splice(0).forEach(drawCloseUp);
    folded.push(...document.querySelectorAll("details:not([open])"));
    for (const details of folded) details.open = true;
    redraw(true);
  });
  addEventListener("afterprint", () => {
    for (const details of folded.splice(0)) details.open = false;
    redraw(false);
  });

  // One at a time, so that the page answers while it draws them.
  while (waiting.length) {
    drawCloseUp(waiting.shift());
    await new Promise((resume) => setTimeout(resume));
  }
  document.body.dataset.plots = "drawn";
}

// A frame that is still open holds back the load event, on which a headless browser prints.
const hold = document.body.appendChild(Object.assign(document.createElement("iframe"), { hidden: true }));
hold.contentDocument.open();
start().finally(() => {
  hold.contentDocument.close();
  hold.remove();
});
