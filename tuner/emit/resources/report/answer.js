// The first screen: the pick, its gain, its ties and the findings.

// Values that differ from `against` stand out, with what they were.
function chips(point, against) {
  return html("div", {class: "chips"}, run.parameters.map(({name, values}, p) => {
    const changed = against && against[p] !== point[p];
    return html("span", {class: changed ? "chip changed" : "chip"}, name, " ", html("b", {}, values[point[p]]),
      changed && html("small", {}, " was " + values[against[p]]));
  }));
}

const differences = (view, i) =>
  describe(view, i, range(run.parameters.length).filter(p => view.point[p][i] !== view.point[p][view.pick]));

function tieList(view) {
  const SHOWN = 4;
  const ties = view.ranked.filter(i => view.tie[i] && i !== view.pick);
  return ties.length > 0 && html("div", {class: "ties"},
    ties.slice(0, SHOWN).map(i => html("code", variantTip(view, i), differences(view, i))),
    ties.length > SHOWN && html("span", {}, `and ${formatCount(ties.length - SHOWN)} more`));
}

function timeBars(view) {
  const shown = [...new Set([view.baseline, view.pick])].filter(i => view.time_us[i] > 0);
  const longest = most(shown.map(i => view.time_us[i]));
  return html("div", {class: "bars"}, shown.map(i => [
    html("span", {}, i === view.baseline ? "baseline" : view.decided ? "pick" : "leader"),
    html("div", {}, html("div", {class: roleOf(view, i), style: `width: ${100 * view.time_us[i] / longest}%`})),
    html("b", {}, formatTime(view.time_us[i]))]));
}

function gainNote({pick, baseline, speedup_low: low, speedup_high: high, words}) {
  if (pick === baseline || low === null || high === null) return `Speed-up: ${words.gain}.`;
  return `Against the baseline; ${+(100 * run.confidence).toPrecision(6)}% interval ${formatInterval(low, high)}`;
}

function headline(view) {
  if (view.pick < 0) return html("p", {class: "headline failed"}, "No pick");
  const gained = view.pick !== view.baseline && view.speedup !== null;
  return [
    html("p", {class: gained ? "headline " + (view.decided ? "pick" : "caution") : "headline words"},
      gained ? [formatRatio(view.speedup), html("small", {}, view.speedup < 1 ? " as fast" : " faster")]
             : view.pick !== view.baseline ? "Not compared" : view.decided ? "Keep the baseline" : "The baseline leads"),
    html("p", {class: "note"}, gainNote(view)),
    timeBars(view)];
}

function answerSection(view) {
  const picked = view.pick >= 0;
  const fact = (name, ...content) => [html("dt", {}, name), html("dd", {}, content)];
  return html("section", {id: "answer"},
    picked && !view.decided && html("p", {class: "banner"}, html("b", {}, "Undecided. "), sentence(view.words.undecided)),
    html("div", {}, headline(view)),
    html("dl", {},
      picked && run.parameters.length > 0 && fact(view.decided ? "Pick" : "Leader",
        chips(pointOf(view, view.pick), view.baseline >= 0 && pointOf(view, view.baseline))),
      picked && fact("Ties", view.words.ties, tieList(view)),
      fact("Seen", view.words.coverage),
      fact("Timing", withMicro(view.words.conditions))));
}

function findingsSection(view) {
  const findings = run.findings.filter(({result, tone}) => tone !== "said" && (result < 0 || result === view.index));
  findings.sort((a, b) => (b.tone === "caution") - (a.tone === "caution"));
  function item({kind, tone, message}) {
    const name = run.parameters.map(parameter => parameter.name).find(start => message.startsWith(start + ": "));
    return html("li", {class: tone}, html("span", {}, name ?? kind.replaceAll("_", " ")),
      html("p", {}, withMicro(name ? message.slice(name.length + 2) : message)));
  }
  return findings.length > 0 && section("findings", "Findings", "", html("ul", {}, findings.map(item)));
}

function failuresSection() {
  const PAGE = 20;
  const failure = ({status, count, cause, log, variant, command}, index) =>
    html("details", {open: index === 0 && ""},
      html("summary", {}, html("span", {class: "badge failed"}, formatStatus(status)),
        html("b", {}, formatCount(count) + "×"), html("span", {class: "cause"}, cause)),
      log && (log !== cause || cause.length > 100) && html("pre", {class: log === cause && "wrapped"}, log),
      html("p", {class: "note"}, command ? "To run the first of them again:" : "The first of them:"),
      html("pre", {class: "wrapped command"}, command || variant));
  const list = html("div");
  const more = html("button", {click: extend}, "Show more");
  function extend() {
    const shown = list.children.length;
    list.append(...run.failures.slice(shown, shown + PAGE).map((entry, i) => failure(entry, shown + i)));
    more.hidden = list.children.length === run.failures.length;
  }
  extend();
  return run.failures.length > 0 && section("failures", "Failures", "Grouped by cause, over the whole run.", list, more);
}
