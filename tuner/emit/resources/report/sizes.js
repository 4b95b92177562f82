// Winners across sizes and cards: how each result's pick, and each single choice, fares everywhere else.

const findPoint = (view, point) => view.all.findIndex(i => point.every((index, p) => view.point[p][i] === index));

function lossCell(view, point) {
  const i = findPoint(view, point);
  if (i < 0) return html("td", {class: "faint"}, "not tried");
  if (view.status[i] !== "ok") return html("td", {class: "failed"}, formatStatus(view.status[i]));
  const ratio = view.time_us[i] / view.best;
  if (!(ratio > 0)) return html("td", {class: "faint"}, "not timed");
  return html("td", {...heat(ratio, 2), ...variantTip(view, i)},
    i === view.pick ? html("b", {}, view.decided ? "pick" : "leader") : formatLoss(ratio));
}

function sizesSection() {
  const points = [...views.filter(view => view.pick >= 0).map(view => pointOf(view, view.pick)),
                  ...run.choices.map(choice => choice.point)];
  const winners = [...new Map(points.map(point => [point.join(), point])).values()];
  if (views.length < 2 || winners.length === 0) return null;
  const varied = range(run.parameters.length).filter(p => winners.some(point => point[p] !== winners[0][p]));
  const name = point => varied.map(p => `${run.parameters[p].name}=${run.parameters[p].values[point[p]]}`).join(" ");
  const isChoice = point => run.choices.some(choice => choice.point.join() === point.join());
  return section("sizes", "Winners across sizes", "Each winner's time against the pick at every size.",
    html("div", {class: "scroll"}, html("table", {class: "matrix"},
      html("tr", {}, html("th"), html("th", {}, "time"), html("th", {}, "speed-up"), winners.map(point =>
        html("th", {}, isChoice(point) && html("span", {class: "badge pick"}, "single choice"),
          html("code", {}, name(point) || "the one winner")))),
      views.map(view => html("tr", {}, html("th", {}, view.words.place),
        html("td", {}, view.pick < 0 ? "no pick" : formatTime(view.best)),
        html("td", {}, view.speedup !== null && formatRatio(view.speedup)),
        winners.map(point => lossCell(view, point)))))),
    run.choices.map(choice => html("div", {class: "choice"},
      html("p", {}, html("b", {}, `Best single choice on ${choice.card.name}: `), choice.words + "."),
      chips(choice.point))));
}
