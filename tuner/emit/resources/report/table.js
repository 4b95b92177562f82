// Every variant, in a table that sorts and filters. Only one page of rows is ever in the document.

// `key` sorts and compares, and is null where not known; `text` is what the cell shows.
function tableColumns(view) {
  const measure = (name, values, format = String) =>
    ({name, key: i => values[i], text: i => values[i] === null ? "" : format(values[i]), empty: !values.some(Boolean)});
  return [
    {name: "tried", key: i => i + 1, text: i => formatCount(i + 1)},
    {name: "status", key: i => view.status[i], text: i => view.status[i], words: true},
    {...measure("time", view.time_us, formatTime), ranks: true},
    measure("error", view.error, formatError),
    ...run.parameters.map(({name, values, numeric}, p) => {
      const keys = numeric ? values.map(parseFloat) : values;
      return {name, key: i => keys[view.point[p][i]], text: i => valueOf(view, i, p), words: true, empty: values.length === 1};
    }),
    measure("registers", view.registers),
    measure("spills", view.spill_bytes, bytes => formatCount(bytes) + " B"),
    measure("shared", view.shared_bytes, bytes => formatCount(bytes) + " B"),
    measure("occupancy", view.occupancy, share => Math.round(100 * share) + "%"),
  ].filter(column => !column.empty);
}

const comparisons = {"=": (a, b) => a === b, "!=": (a, b) => a !== b, "<": (a, b) => a < b, "<=": (a, b) => a <= b,
                     ">": (a, b) => a > b, ">=": (a, b) => a >= b};

// A term is a comparison such as BLOCK>=128, or a word to find in a variant's values, status, role or message.
function termTest(view, columns, term) {
  const [, name, sign, value] = term.match(/^(\w+)([<>!]=|[<>=])(.*)$/) ?? [];
  const column = name && (columns.find(c => c.name === name) ?? columns.find(c => c.name.toLowerCase() === name.toLowerCase()));
  if (column) return i => {
    const key = column.key(i);
    return value === "" || (key !== null && comparisons[sign](key, typeof key === "number" ? parseFloat(value) : value));
  };
  const word = term.toLowerCase();
  const worded = columns.filter(c => c.words);
  const inCause = view.causes.map(cause => cause.toLowerCase().includes(word));
  return i => inCause[view.cause[i]] || roleOf(view, i) === word || worded.some(c => c.text(i).toLowerCase().includes(word));
}

function sortedBy(view, column, direction) {
  const keys = view.all.map(column.key);
  const last = view.all.map(i => 2 * (keys[i] === null) + (column.ranks === true && view.status[i] !== "ok"));
  return [...view.all].sort((a, b) => last[a] - last[b] || direction * ((keys[a] > keys[b]) - (keys[a] < keys[b])));
}

function tableSection(view) {
  const PAGE = 20;
  const columns = tableColumns(view);
  let column, direction, sorted, kept, start;
  const body = html("tbody"), position = html("span", {class: "faint", id: "position"});
  const input = html("input", {type: "search", "aria-label": "Filter", input: filter,
    placeholder: "Filter: a word, status=ok, time<50 (in µs)"});
  const previous = html("button", {click: () => turn(start - PAGE)}, "Previous");
  const next = html("button", {click: () => turn(start + PAGE)}, "Next");
  const headings = columns.map(c => html("th", {}, html("button", {click: () => sort(c)}, c.name)));

  function turn(first) {
    start = first;
    const rows = kept.slice(start, start + PAGE);
    body.replaceChildren(...rows.map(i => html("tr", {}, html("td", {class: "marks"}, badges(view, i)),
      columns.map(c => html("td", {class: c.name === "status" && view.status[i] !== "ok" && "failed"}, c.text(i))),
      html("td", {class: "remark", title: view.causes[view.cause[i]]}, view.causes[view.cause[i]]))));
    position.textContent = rows.length === 0 ? "no match" :
      `${formatCount(start + 1)} to ${formatCount(start + rows.length)} of ${formatCount(kept.length)}`;
    previous.disabled = start === 0;
    next.disabled = start + PAGE >= kept.length;
  }
  function filter() {
    const terms = input.value.replace(/\s*([<>!]=|[<>=])\s*/g, "$1").split(/\s+/).filter(Boolean);
    const tests = terms.map(term => termTest(view, columns, term));
    kept = sorted.filter(i => tests.every(test => test(i)));
    turn(0);
  }
  function sort(by) {
    direction = by === column ? -direction : 1;
    column = by;
    headings.forEach((heading, c) =>
      heading.setAttribute("aria-sort", columns[c] !== by ? "none" : direction > 0 ? "ascending" : "descending"));
    sorted = sortedBy(view, column, direction);
    filter();
  }
  sort(columns.find(c => c.ranks) ?? columns[0]);
  return section("table", "All variants", "", html("p", {class: "controls"}, input, position, previous, next),
    html("div", {class: "scroll"}, html("table", {}, html("thead", {}, html("tr", {}, html("th"), headings, html("th"))), body)));
}
