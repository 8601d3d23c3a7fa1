"use strict";

/** An element. Strings among the children become text nodes, so nothing is ever parsed as HTML. */
function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children.flat().filter(Boolean));
  return node;
}

const number = (n) => n.toLocaleString("en");
const percent = (share, digits = 0) => `${(100 * share).toFixed(digits)}%`;
const reviews = (n) => `${number(n)} review${n === 1 ? "" : "s"}`;

function divergingBars(topic, longest) {
  const half = (stance) => {
    const bar = element("span", "bar");
    bar.style.width = `calc((100% - 3.6em) * ${topic[stance].reviews / longest})`;
    const side = element("span", stance, bar, number(topic[stance].reviews));
    side.title = `${stance}: ${reviews(topic[stance].reviews)}`;
    return side;
  };
  return element("span", "bars", half("complaint"), half("praise"));
}

/** The share of each period's reviews that are on this side. */
function periodShares(side, view) {
  return view.byPeriod.map((total, period) => (side.byPeriod[period] ?? 0) / (total || 1));
}

/** A period with a handful of reviews swings wildly, so it is drawn pale and does not set the scale. */
function thinPeriods(view) {
  const busiest = Math.max(...view.byPeriod);
  return view.byPeriod.map((total) => total < Math.min(20, busiest / 4));
}

function peakShare(side, view) {
  const thin = thinPeriods(view);
  return Math.max(0, ...periodShares(side, view).filter((_, period) => !thin[period]));
}

function periodColumns(topic, stance, view, periods, peak = peakShare(topic[stance], view)) {
  const thin = thinPeriods(view);
  const columns = periodShares(topic[stance], view).map((share, period) => {
    const bar = element("i");
    bar.style.height = percent(share && Math.min(share / peak, 1), 1);
    bar.style.opacity = thin[period] ? 0.35 : 1;
    const column = element("span", "", bar);
    const count = number(topic[stance].byPeriod[period] ?? 0);
    column.title = `${periods[period]}: ${count} of ${reviews(view.byPeriod[period])} (${percent(share, 1)})`;
    return column;
  });
  return element("span", `columns ${stance}`, columns);
}

function trendChart(topic, view, { unit, periods }) {
  const peak = Math.max(peakShare(topic.praise, view), peakShare(topic.complaint, view));
  const [up, down] = ["praise", "complaint"].map((s) => periodColumns(topic, s, view, periods, peak));
  down.classList.add("downward");
  const step = Math.ceil(periods.length / 6);
  const ticks = periods.map((name, period) => {
    const className = period === 0 && step > 1 ? "edge" : (period / step) % 2 && periods.length > 3 ? "minor" : "";
    return element("span", className, period % step === 0 && name);
  });
  return element("div", "",
    element("h3", "", `By ${unit}`),
    element("small", "", `Share of reviews that praise (up) and complain (down). The longest bar is ${percent(peak, 1)}.`),
    up, down, element("div", "axis", ticks));
}
