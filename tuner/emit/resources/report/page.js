// The run's data, and what every section uses. Users' text reaches the page only as text nodes and attribute values.
const {run, variants} = JSON.parse(document.getElementById("data").textContent);

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else if (value !== false && value != null) node.setAttribute(name, value);
  }
  node.append(...children.flat(Infinity).filter(child => child || child === 0));
  return node;
}
const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const section = (id, title, note, ...content) =>
  html("section", {id}, html("h2", {}, title), note && html("p", {class: "note"}, note), content);
const range = count => Array.from({length: count}, (_, index) => index);
const least = values => values.reduce((a, b) => Math.min(a, b), Infinity);
const most = values => values.reduce((a, b) => Math.max(a, b), -Infinity);

const formatCount = count => count.toLocaleString("en-US");
const formatError = error => error === null ? "" : error === 0 ? "0" : error.toExponential(1);
const formatStatus = status => status.replace("_", " ");
const shorten = (text, length) => text.length > length ? text.slice(0, length - 1) + "…" : text;
const sentence = text => text.charAt(0).toUpperCase() + text.slice(1) + ".";
const withMicro = text => text.replace(/(\d) us\b/g, "$1 µs");
const decimalsOf = ratio => (ratio < 99.95) + (ratio < 9.995) + (Math.abs(ratio - 1) < 0.05);
const formatRatio = (ratio, decimals = decimalsOf(ratio)) => ratio.toFixed(decimals) + "×";

function formatTime(us, digits = 3) {
  if (us === null) return "";
  const [value, unit] = us < 999.5 ? [us, "µs"] : us < 999500 ? [us / 1e3, "ms"] : [us / 1e6, "s"];
  return `${value < 1000 && digits ? value.toPrecision(digits) : +value.toPrecision(4)} ${unit}`;
}

function formatChange(ratio, decimals = 1) {
  const size = Math.abs(100 * ratio - 100).toFixed(decimals);
  return (+size === 0 ? "" : ratio < 1 ? "−" : "+") + size + "%";
}

// A time over another: "+3.1%" when they are near, "2.40×" when they are not.
const isFar = ratio => ratio >= 1.5;
const formatLoss = ratio => isFar(ratio) ? formatRatio(ratio) : formatChange(ratio);

// Both ends of a ratio's interval, with up to two more decimals where those tell them apart.
function formatInterval(low, high, asRatio = true) {
  const format = asRatio ? formatRatio : formatChange;
  const usual = asRatio ? Math.max(decimalsOf(low), decimalsOf(high)) : 1;
  const decimals = [usual, usual + 1].find(count => format(low, count) !== format(high, count)) ?? usual + 2;
  return `${format(low, decimals)} to ${format(high, decimals)}`;
}

// One result with its variants' columns. A variant is an index into those.
function viewOf(index) {
  const view = {...run.results[index], ...variants[index], index};
  view.all = range(view.status.length);
  view.ranked = view.all.filter(i => view.status[i] === "ok" && view.time_us[i] > 0)
    .sort((a, b) => view.time_us[a] - view.time_us[b]);
  view.best = view.time_us[view.pick] ?? view.time_us[view.ranked[0]];
  return view;
}
const views = run.results.map((_, index) => viewOf(index));

const pointOf = (view, i) => view.point.map(column => column[i]);
const valueOf = (view, i, parameter) => run.parameters[parameter].values[view.point[parameter][i]];
const describe = (view, i, parameters = range(run.parameters.length)) =>
  parameters.map(p => `${run.parameters[p].name}=${valueOf(view, i, p)}`).join(" ");

const ROLES = ["pick", "baseline", "tie", "other", "failed"];
function roleOf(view, i) {
  if (i === view.pick) return "pick";
  return i === view.baseline ? "baseline" : view.tie[i] ? "tie" : view.status[i] === "ok" ? "other" : "failed";
}

function badges(view, i) {
  const badge = (role, text = role) => html("span", {class: "badge " + role}, text);
  return [i === view.pick ? badge("pick", view.decided ? "pick" : "leader") : view.tie[i] && badge("tie"),
          i === view.baseline && badge("baseline")];
}

const legend = (...entries) =>
  html("p", {class: "legend"}, entries.map(([role, text]) => html("span", {class: role}, text)));

// Listeners that show a note beside the pointer. `text` is called only then.
function tip(text) {
  const box = document.getElementById("tip");
  return {
    pointermove(event) {
      box.textContent = text();
      box.hidden = false;
      box.style.left = Math.max(4, Math.min(event.clientX + 14, innerWidth - box.offsetWidth - 20)) + "px";
      box.style.top = Math.min(event.clientY + 14, innerHeight - box.offsetHeight - 4) + "px";
    },
    pointerleave() { box.hidden = true; },
  };
}

const variantTip = (view, i) => tip(() =>
  `${describe(view, i)}\n${formatTime(view.time_us[i])}` +
  (view.error[i] === null ? "" : `, error ${formatError(view.error[i])}`));

// A cell's shade by its time over the best: strongest at 1, and palest from `worst` on.
function heat(ratio, worst) {
  const strength = 1 - Math.sqrt(Math.min(1, Math.max(0, Math.log(ratio) / Math.log(Math.max(worst, 1.1)))));
  return {class: strength > 0.62 ? "heat strong" : "heat", style: `--strength: ${Math.round(6 + 94 * strength)}%`};
}
