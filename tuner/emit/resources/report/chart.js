// Scales, axes and marks. A chart is drawn at a fixed size, and the browser scales it.

function linearTicks(low, high) {
  const rough = (high - low) / 5;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find(factor => factor * power >= rough);
  const first = Math.ceil(low / step);
  return range(Math.floor(high / step) - first + 1).map(i => +((first + i) * step).toPrecision(12));
}

function logTicks(low, high) {
  if (high / low < 2.5) return linearTicks(low, high);
  const factors = high / low < 7 ? [1, 1.5, 2, 3, 4, 5, 7] : high / low < 200 ? [1, 2, 5] : [1];
  const first = Math.floor(Math.log10(low));
  const decades = Math.ceil(Math.log10(high)) - first + 1;
  return range(decades).filter(i => i % Math.ceil(decades / 8) === 0)
    .flatMap(i => factors.map(factor => factor * 10 ** (first + i)))
    .filter(tick => tick >= low && tick <= high);
}

// An axis maps a value to a fraction of the chart's width or height.
function linearAxis(low, high, format) {
  return {at: value => (value - low) / (high - low), ticks: linearTicks(low, high), format};
}

function logAxis(low, high, format) {
  const pad = Math.max((high / low) ** 0.05, 1.005);
  return {at: value => Math.log(value * pad / low) / Math.log(high * pad * pad / low),
          ticks: logTicks(low / pad, high * pad), format};
}

const timeAxis = times => logAxis(least(times), most(times), us => formatTime(us, 0));

function labelAxis(labels, width) {
  const room = Math.min(12, most(labels.map(label => label.length)));
  const every = Math.ceil(labels.length * (7 * room + 9) / width);
  return {at: index => (index + 0.5) / labels.length, ticks: range(labels.length).filter(i => i % every === 0),
          format: index => shorten(labels[index], room), bare: true};
}

const CHART_LEFT = 58;

function chart(label, xAxis, yAxis, {width = 520, height = 270, xTitle} = {}) {
  const right = width - 14, top = 8, bottom = height - (xTitle ? 40 : 22);
  const tenths = place => Math.round(10 * place) / 10;
  const x = value => tenths(CHART_LEFT + xAxis.at(value) * (right - CHART_LEFT));
  const y = value => tenths(bottom - yAxis.at(value) * (bottom - top));
  const node = svg("svg", {viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": label},
    yAxis.ticks.map(tick => [
      svg("line", {class: "grid", x1: CHART_LEFT, x2: right, y1: y(tick), y2: y(tick)}),
      svg("text", {x: CHART_LEFT - 7, y: y(tick) + 4, "text-anchor": "end"}, yAxis.format(tick))]),
    xAxis.ticks.map(tick => [
      !xAxis.bare && svg("line", {class: "grid", x1: x(tick), x2: x(tick), y1: top, y2: bottom}),
      svg("text", {x: x(tick), y: bottom + 16, "text-anchor": "middle"}, xAxis.format(tick))]),
    xTitle && svg("text", {x: (CHART_LEFT + right) / 2, y: height - 4, "text-anchor": "middle"}, xTitle));
  const add = (tag, attributes) => node.appendChild(svg(tag, attributes));

  // Variants that would cover each other are drawn once, which keeps the page small however many there are.
  function dots(view, list, place, radius) {
    const SPACING = list.length > 5000 ? 6 : 4;
    const taken = new Set();
    for (const i of list) {
      const [across, up] = place(i), role = roleOf(view, i), cx = x(across), cy = y(up);
      const spot = (Math.round(cx / SPACING) * height + Math.round(cy / SPACING)) * ROLES.length + ROLES.indexOf(role);
      if (!taken.has(spot)) add("circle", {class: "dot " + role, cx, cy, r: radius, ...variantTip(view, i)});
      taken.add(spot);
    }
  }

  return {
    node, x, y, add,
    line(points, style) {
      const spots = new Set(points.map(([across, up]) => `${x(across)},${y(up)}`));
      add("polyline", {class: style, points: [...spots].join(" ")});
    },
    scatter(view, list, place) {
      dots(view, list.filter(i => !view.tie[i]), place, list.length > 300 ? 2 : 3);
      dots(view, list.filter(i => view.tie[i]), place, 3);
      dots(view, [view.baseline, view.pick].filter(i => list.includes(i)), place, 5.5);
    },
  };
}

// The corners of a staircase through points that run from left to right.
const staircase = points => points.flatMap((point, i) => i ? [[point[0], points[i - 1][1]], point] : [point]);
