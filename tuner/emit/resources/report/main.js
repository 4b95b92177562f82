// Puts the page together for one result at a time.

function sectionsOf(view) {
  const effects = effectsOf(view);
  const charts = [heatSection(view, effects), errorSection(view), spreadSection(view)].filter(Boolean);
  return [
    answerSection(view), findingsSection(view), sizesSection(), rankedSection(view), effectsSection(view, effects),
    html("div", {class: "pairs"}, charts, progressSection(view, charts.length % 2 === 0)),
    failuresSection(), tableSection(view)];
}

const content = html("div", {id: "content"});
const tabs = views.map(view => html("button", {click: () => show(view)}, view.words.place || `result ${view.index + 1}`));

function show(view) {
  tabs.forEach((tab, index) => tab.setAttribute("aria-pressed", index === view.index));
  content.replaceChildren(...sectionsOf(view).filter(Boolean));
}

const provenance = [run.sweep_path, ...run.overrides.map(text => "--set " + text), run.compiler,
  views[0]?.card.driver && "driver " + views[0].card.driver, "seed " + run.seed,
  run.seconds > 0 && `${+run.seconds.toPrecision(3)} s`];

document.title = `${run.name}${run.replay ? " (replay)" : ""}: warptune report`;
fill(document.getElementById("report"), {}, [
  html("header", {}, html("h1", {}, run.name), run.replay && html("span", {class: "badge caution"}, "replay"),
    html("span", {class: "faint"}, views.length === 1 && views[0].words.place), html("span", {class: "brand"}, "warptune report")),
  views.length > 1 && html("nav", {}, tabs), content,
  html("footer", {}, provenance.filter(Boolean).join("  ·  "))]);
if (views.length > 0) show(views[0]);
