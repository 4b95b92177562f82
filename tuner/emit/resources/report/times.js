// Ranked times, speed against error, and the search's progress.

const roles = view => [["pick", view.decided ? "pick" : "leader"], ["tie", "ties"], ["baseline", "baseline"]]
  .filter(([role]) => view.ranked.some(i => roleOf(view, i) === role));

function rankedSection(view) {
  const SHOWN = 12;
  if (view.ranked.length === 0) return null;
  const leaders = view.ranked.slice(0, SHOWN);
  if (view.pick >= 0 && !leaders.includes(view.pick)) leaders.push(view.pick);
  const rows = view.ranked.filter(i => i === view.baseline || leaders.includes(i));
  const low = i => view.time_low_us[i] ?? view.time_us[i];
  const high = i => view.time_high_us[i] ?? view.time_us[i];
  // A row far behind would squeeze the leaders' intervals to nothing, so it is left off the scale. The runner-up never is.
  const reach = Math.max(1.2 * view.time_us[rows[0]], view.time_us[rows[1]] ?? 0);
  const scaled = rows.filter(i => view.time_us[i] <= reach || view.tie[i] || i === view.pick);
  const axis = timeAxis(scaled.flatMap(i => [low(i), high(i)]));
  const percent = time => 100 * axis.at(time) + "%";
  const varied = range(run.parameters.length).filter(p => rows.some(i => view.point[p][i] !== view.point[p][rows[0]]));
  const LETTERS = 60; // what fits beside the intervals, with three between columns
  const widest = p => most([run.parameters[p].name, ...rows.map(i => valueOf(view, i, p))].map(text => text.length));
  const columns = varied.reduce((sum, p) => sum + widest(p) + 3, 0) <= LETTERS;

  const interval = i => !scaled.includes(i) ? html("span", {class: "faint"}, "off the scale →") :
    svg("svg", {class: roleOf(view, i), ...tip(() => `${formatTime(low(i), 4)} to ${formatTime(high(i), 4)}`)},
      axis.ticks.map(tick => svg("line", {class: "grid", x1: percent(tick), x2: percent(tick), y2: "100%"})),
      svg("line", {class: "whisker", x1: percent(low(i)), x2: percent(high(i)), y1: "50%", y2: "50%"}),
      svg("circle", {cx: percent(view.time_us[i]), cy: "50%", r: 4}));
  const scale = svg("svg", {}, axis.ticks.map(tick =>
    svg("text", {x: percent(tick), y: "70%", "text-anchor": "middle"}, axis.format(tick))));

  return section("ranked", "The fastest variants",
    ["Each time has its interval, where there were samples enough for one. ", view.words.order && sentence(view.words.order)],
    html("div", {class: "scroll"}, html("table", {},
      html("tr", {}, html("th", {}, "#"), html("th"),
        columns ? varied.map(p => html("th", {}, run.parameters[p].name)) : html("th", {class: "text"}, "values, where not the pick's"),
        html("th", {}, "time"), html("th", {}, "vs pick"), html("th", {class: "interval"}, scale)),
      rows.map(i => html("tr", {}, html("td", {class: "faint"}, formatCount(view.ranked.indexOf(i) + 1)),
        html("td", {class: "marks"}, badges(view, i)),
        columns ? varied.map(p => html("td", {class: view.point[p][i] === view.point[p][view.pick] && i !== view.pick && "faint"},
          valueOf(view, i, p))) : html("td", {class: "text"}, html("code", {}, i === view.pick ? describe(view, i, varied) : differences(view, i))),
        html("td", {}, formatTime(view.time_us[i])),
        html("td", {}, i !== view.pick && formatLoss(view.time_us[i] / view.best)),
        html("td", {class: "interval"}, interval(i)))))));
}

const countAxis = count => {
  const axis = linearAxis(0, count * 1.03, formatCount);
  return {...axis, ticks: axis.ticks.filter(Number.isInteger)};
};

function spreadSection(view) {
  if (view.ranked.length < 2) return null;
  const times = view.ranked.map(i => view.time_us[i]);
  const ranks = new Map(view.ranked.map((i, rank) => [i, rank + 1]));
  const plot = chart("Times by rank", countAxis(times.length), timeAxis(times), {xTitle: "rank"});
  plot.scatter(view, view.ranked, i => [ranks.get(i), view.time_us[i]]);
  const near = times.filter(time => time <= 1.05 * times[0]).length;
  return section("spread", "Every variant that passed",
    `${formatCount(near)} of ${formatCount(times.length)} within 5% of the fastest; the slowest takes ` +
    `${formatRatio(times.at(-1) / times[0])} as long.`, plot.node, legend(...roles(view)));
}

function progressSection(view, wide) {
  if (view.ranked.length < 2) return null;
  // A resumed run's clock starts again, and a replay's means nothing: those count variants instead.
  const timed = !run.replay && view.found_s.every((s, i) => s > 0 && (i === 0 || s >= view.found_s[i - 1]));
  const when = i => timed ? view.found_s[i] : i + 1;
  const end = when(view.all.length - 1);
  const pad = 0.03 * (end - when(0)) || 0.001; // starting up can take most of a short run, so the axis leaves it out
  const across = timed ? linearAxis(Math.max(0, when(0) - pad), end + pad, s => s + " s") : countAxis(end);
  const records = [];
  for (const i of [...view.ranked].sort((a, b) => a - b))
    if (records.length === 0 || view.time_us[i] < view.time_us[records.at(-1)]) records.push(i);
  const plot = chart("The search's progress", across,
    timeAxis(view.ranked.map(i => view.time_us[i])), {width: wide ? 1090 : 520, xTitle: timed ? "time into the run" : "variants tried"});
  const place = i => [when(i), view.time_us[i]];
  plot.line(staircase([...records.map(place), [end, view.time_us[records.at(-1)]]]), "trace");
  plot.scatter(view, view.ranked, place);
  const near = records.find(i => view.time_us[i] <= 1.05 * view.time_us[records.at(-1)]);
  return section("progress", "The search's progress",
    `Within 5% of the fastest at variant ${formatCount(near + 1)} of ${formatCount(view.all.length)}` +
    (timed ? `, after ${+when(near).toPrecision(3)} s.` : "."), plot.node, legend(["trace", "best so far"], ...roles(view)));
}

// Errors on a log scale, with a place of its own at the left for those of exactly zero.
function errorAxis(errors) {
  const positive = errors.filter(error => error > 0);
  const axis = logAxis(least(positive) / 3, most(positive) * 3, error => error ? error.toExponential(0) : "exact");
  if (positive.length === errors.length) return axis;
  return {...axis, at: error => error ? 0.16 + 0.84 * axis.at(error) : 0.05, ticks: [0, ...axis.ticks]};
}

function errorSection(view) {
  const shown = view.all.filter(i => view.time_us[i] > 0 && view.error[i] !== null);
  if (!shown.some(i => view.error[i] > 0)) return null;
  const {tolerance} = view.conditions;
  const errors = [...shown.map(i => view.error[i]), ...tolerance > 0 ? [tolerance] : []];
  const times = shown.map(i => view.time_us[i]);
  const plot = chart("Speed against error", errorAxis(errors), timeAxis(times), {xTitle: "largest relative error"});
  const place = i => [view.error[i], view.time_us[i]];
  if (tolerance > 0) plot.line([[tolerance, least(times)], [tolerance, most(times)]], "limit");
  plot.line(staircase(view.frontier.filter(i => shown.includes(i)).map(place)), "trace");
  plot.scatter(view, shown, place);
  return section("error", "Speed against error",
    tolerance > 0 && `Past the dashed tolerance of ${formatError(tolerance)}, a variant is never ranked.`,
    plot.node, legend(["trace", "frontier"], ...roles(view), ["failed", "wrong"]));
}
