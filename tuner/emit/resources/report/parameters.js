// Each parameter's effect, and the heat map of a pair.

// A parameter's values as at most `limit` bins of neighbours, numbers in rising order.
function binsOf(p, limit) {
  const {values, numeric} = run.parameters[p];
  const order = range(values.length).sort((a, b) => numeric ? parseFloat(values[a]) - parseFloat(values[b]) : 0);
  const size = Math.ceil(values.length / limit);
  const binOf = [];
  order.forEach((index, place) => binOf[index] = Math.floor(place / size));
  return {binOf, labels: range(Math.ceil(values.length / size)).map(bin => values[order[bin * size]] + (size > 1 ? "…" : ""))};
}

// The parameters that vary among the ranked variants, by the share of the variance in log-time that each explains alone.
function effectsOf(view) {
  const logs = view.ranked.map(i => Math.log(view.time_us[i]));
  const mean = values => values.reduce((sum, value) => sum + value, 0) / values.length;
  const centre = mean(logs);
  const variance = mean(logs.map(log => (log - centre) ** 2));
  return run.parameters.map((_, p) => {
    const {binOf, labels} = binsOf(p, 32);
    const groups = labels.map(() => []);
    const sums = labels.map(() => 0);
    view.ranked.forEach((i, rank) => {
      const bin = binOf[view.point[p][i]];
      groups[bin].push(i);
      sums[bin] += logs[rank] - centre;
    });
    const filled = groups.filter(group => group.length);
    const between = sums.reduce((total, sum, bin) => total + (sum && sum ** 2 / groups[bin].length), 0);
    const explained = between / logs.length / variance || 0;
    const spare = logs.length - filled.length; // many values explain some by chance, which is taken off
    const share = spare ? 1 - (1 - explained) * (logs.length - 1) / spare : explained;
    return {p, labels, groups, binOf, varies: filled.length > 1, share};
  }).filter(effect => effect.varies).sort((a, b) => b.share - a.share);
}

const quantile = (view, group, fraction) => view.time_us[group[Math.round(fraction * (group.length - 1))]];

// What the finals measured: the pick with only this parameter changed.
function nearPick(view, p) {
  const SHOWN = 3;
  const effects = view.effects.filter(effect => effect.parameter === p && effect.ratio !== null)
    .sort((a, b) => a.ratio - b.ratio).slice(0, SHOWN);
  return effects.map(({trial, ratio, low, high}) => html("p", {class: "near"},
    html("span", {}, "the pick with ", html("code", {}, valueOf(view, trial, p))),
    html("span", {}, html("b", {}, formatLoss(ratio)), low !== null && high !== null && ` (${formatInterval(low, high, isFar(ratio))})`)));
}

function effectFigure(view, {p, labels, groups, binOf, share}, axis) {
  const WIDTH = 340, HEIGHT = 170;
  const {name} = run.parameters[p];
  const plot = chart("Times by " + name, labelAxis(labels, WIDTH - CHART_LEFT), axis, {width: WIDTH, height: HEIGHT});
  const half = Math.min(11, 90 / labels.length);
  groups.forEach((group, bin) => {
    if (group.length === 0) {
      if (view.point[p].some(index => binOf[index] === bin))
        plot.add("text", {class: "failed", x: plot.x(bin), y: HEIGHT / 2, "text-anchor": "middle"}).append("×");
      return;
    }
    const [best, lower, median, upper] = [0, 0.25, 0.5, 0.75].map(fraction => quantile(view, group, fraction));
    const x = plot.x(bin);
    plot.line([[bin, best], [bin, lower]], "stem");
    plot.add("rect", {class: "box", x: x - half, width: 2 * half, y: plot.y(upper), height: plot.y(lower) - plot.y(upper),
      ...tip(() => `${name}=${labels[bin]}: ${formatCount(group.length)} variants\nmedian ${formatTime(median)}`)});
    plot.add("line", {class: "median", x1: x - half, x2: x + half, y1: plot.y(median), y2: plot.y(median)});
    plot.add("circle", {class: group.includes(view.pick) ? "dot pick" : "dot best", cx: x, cy: plot.y(best),
      r: Math.min(4, half + 0.5), ...variantTip(view, group[0])});
  });
  return html("figure", {}, html("figcaption", {}, html("b", {}, name),
    html("span", {class: "faint"}, `${share < 0.01 ? "<1" : Math.round(100 * share)}% of variance`)),
    plot.node, nearPick(view, p));
}

function effectsSection(view, effects) {
  const SHOWN = 6;
  if (effects.length === 0) return null;
  const axis = timeAxis(effects.flatMap(({groups}) => groups.filter(group => group.length)
    .flatMap(group => [quantile(view, group, 0), quantile(view, group, 0.75)])));
  const figures = some => html("div", {class: "figures"}, some.map(effect => effectFigure(view, effect, axis)));
  return section("effects", "Each parameter's effect",
    "For each value, the dot is its fastest variant and the box is the middle half of them; × where none passed.",
    figures(effects.slice(0, SHOWN)), effects.length > SHOWN &&
      html("details", {}, html("summary", {}, `${effects.length - SHOWN} more that matter less`), figures(effects.slice(SHOWN))));
}

function heatTable(view, across, down) {
  const columns = binsOf(across, 32), rows = binsOf(down, 16);
  const cellOf = i => rows.binOf[view.point[down][i]] * columns.labels.length + columns.binOf[view.point[across][i]];
  const tried = new Set(view.all.map(cellOf));
  const fastest = new Map();
  for (const i of view.ranked) if (!fastest.has(cellOf(i))) fastest.set(cellOf(i), i);
  const worst = Math.min(4, most([...fastest.values()].map(i => view.time_us[i])) / view.best);
  const roomy = columns.labels.length <= 8;
  const labelled = labelAxis(columns.labels, 440).ticks;
  function cell(index) {
    const i = fastest.get(index);
    if (i === undefined) return tried.has(index) ? html("td", {class: "failed"}, "×") : html("td");
    const ratio = view.time_us[i] / view.best;
    const picked = view.pick >= 0 && cellOf(view.pick) === index;
    return html("td", {...heat(ratio, worst), ...variantTip(view, i)},
      picked ? html("b", {}, roomy ? "pick" : "●") : roomy && formatLoss(ratio));
  }
  return [
    html("table", {class: "matrix map"},
      rows.labels.map((label, row) => html("tr", {}, html("th", {}, shorten(label, 10)),
        columns.labels.map((_, column) => cell(row * columns.labels.length + column)))),
      html("tr", {}, html("th"), columns.labels.map((label, column) =>
        html("th", {class: "under"}, (roomy || labelled.includes(column)) && html("span", {}, shorten(label, 8)))))),
    html("p", {class: "ramp"}, "as fast as the pick", html("span"), formatLoss(Math.max(worst, 1.1)) + " or slower")];
}

function heatSection(view, effects) {
  if (effects.length < 2) return null;
  const holder = html("div");
  const draw = () => holder.replaceChildren(...heatTable(view, +across.value, +down.value));
  const [across, down] = effects.slice(0, 2).sort((a, b) => b.labels.length - a.labels.length).map(first =>
    html("select", {change: draw}, effects.map(({p}) =>
      html("option", {value: p, selected: p === first.p && ""}, run.parameters[p].name))));
  draw();
  return section("heat", "The two that matter most", "The fastest variant of each pair; × where none passed.",
    html("p", {class: "controls"}, html("label", {}, "across ", across), html("label", {}, "down ", down)), holder);
}
