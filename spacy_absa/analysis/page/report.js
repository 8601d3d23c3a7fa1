const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const STANCES = ["praise", "complaint", "neutral"];
const HEADINGS = { praise: "Praise", complaint: "Complaints", neutral: "Neutral" };
const PAGE = 20;
const ORDERS = {
  discussed: (topic) => topic.reviews,
  praised: (topic) => topic.praise.reviews,
  criticised: (topic) => topic.complaint.reviews,
  best: (topic) => topic.interval[0],
  worst: (topic) => -topic.interval[1],
};
let shown = PAGE;

const currentView = () => data.views[byId("view").selectedIndex];
const query = () => byId("search").value.trim().toLowerCase();
const findTopic = (view, key) => view.topics.find((topic) => topic.key === key);
const commonWords = (side, n) => side.words.slice(0, n).map(([word]) => word).join(", ");
const range = (topic) => `${Math.round(100 * topic.interval[0])}–${percent(topic.interval[1])}`;
const quoteHas = ([label, parts], words) =>
  `${parts.map(([, text]) => text).join("")} ${label}`.toLowerCase().includes(words);

function opener(className, topic, view, ...children) {
  const button = element("button", className, ...children);
  button.onclick = () => openTopic(topic, view);
  return button;
}

function fill(id, nodes, fallback) {
  byId(id).replaceChildren(...(nodes.length ? nodes : [element("p", "muted", fallback)]));
}

function drawLeaders(id, stance, view) {
  const rows = view[id].map((key) => findTopic(view, key)).map((topic) =>
    opener("leader", topic, view,
      element("span", "name", topic.name),
      element("small", "", commonWords(topic[stance], 3)),
      element("span", "count", reviews(topic[stance].reviews))));
  fill(id, rows, "Nothing stands out.");
}

function drawChanges(view) {
  const size = ({ trend }) => Math.abs(trend[1] - trend[0]);
  const changed = view.topics.filter((topic) => topic.trend).sort((a, b) => size(b) - size(a));
  const rows = changed.slice(0, 5).map((topic) => {
    const [before, after] = topic.trend;
    return opener(`change ${after > before ? "complaint" : "praise"}`, topic, view,
      element("span", "",
        element("span", "name", topic.name), ": complaints ",
        element("b", "", after > before ? "rose" : "fell"),
        ` from ${percent(before, 1)} of reviews before ${data.periods[view.midpoint]} to ${percent(after, 1)} since`),
      periodColumns(topic, "complaint", view, data.periods));
  });
  byId("changes-section").hidden = data.periods.length < 2;
  fill("changes", rows, "No topic's complaints changed by more than chance. Open a topic to see it over time.");
}

/** 2 if the topic's name or a wording has the words, 1 if an opinion or a quote has, else 0. */
function relevance(topic, words) {
  if ([topic.name, ...topic.wordings].some((name) => name.toLowerCase().includes(words))) return 2;
  return +STANCES.some((stance) =>
    topic[stance].words.some(([word]) => word.includes(words)) ||
    topic[stance].quotes.some((quote) => quoteHas(quote, words)));
}

function topicRow(topic, view, longest) {
  const share = topic.share === null
    ? [element("small", "", topic.reviews ? "only neutral" : "not mentioned")]
    : [percent(topic.share), " ", element("small", "", `(${range(topic)})`)];
  const said = ["praise", "complaint"].filter((stance) => topic[stance].words.length)
    .map((stance) => element("span", stance, commonWords(topic[stance], 2)));
  return opener("topic", topic, view,
    element("span", "name", topic.name), divergingBars(topic, longest),
    element("span", "share", share), element("span", "said", said));
}

function drawTopics() {
  const view = currentView(), rank = ORDERS[byId("order").value], words = query();
  const found = view.topics.map((topic) => [topic, relevance(topic, words)]).filter(([, fit]) => fit)
    .sort(([a, fitA], [b, fitB]) => fitB - fitA || rank(b) - rank(a)).map(([topic]) => topic);
  const topics = found.slice(0, shown);
  const longest = Math.max(1, ...topics.flatMap((t) => [t.praise.reviews, t.complaint.reviews]));
  fill("topics", topics.map((topic) => topicRow(topic, view, longest)), "No topics found.");
  byId("more").hidden = found.length <= shown;
}

function comparisonCell(view, key) {
  const topic = findTopic(view, key);
  if (!topic || topic.share === null) return element("td", "", "–");
  const [low, high] = topic.interval;
  const button = opener(topic.share >= 0.5 ? "praise" : "complaint", topic, view, percent(topic.share), " ",
    element("small", "", `of ${number(topic.praise.reviews + topic.complaint.reviews)}`));
  button.style.setProperty("--strength", percent(1.2 * Math.max(low - 0.5, 0.5 - high, 0)));
  button.title = `95% range: ${range(topic)}`;
  return element("td", "", button);
}

function drawComparison() {
  const [all, ...groups] = data.views;
  byId("comparison-section").hidden = !groups.length;
  const heads = groups.map((view) => element("th", "", view.name, element("small", "", reviews(view.reviews))));
  const rows = all.topics.slice(0, 15).map((topic) =>
    element("tr", "", element("th", "", topic.name), groups.map((view) => comparisonCell(view, topic.key))));
  byId("comparison").append(element("tr", "", element("td"), heads), ...rows);
}

function quoteBlock([label, parts]) {
  const tags = { aspect: "mark", opinion: "u" };
  const words = parts.map(([kind, text]) => (kind in tags ? element(tags[kind], "", text) : text));
  return element("blockquote", "", words, element("small", "", label));
}

function sideColumn(topic, stance) {
  const side = topic[stance], words = query();
  const quotes = [...side.quotes].sort((a, b) => quoteHas(b, words) - quoteHas(a, words));
  return element("div", stance,
    element("h3", "", `${HEADINGS[stance]}: ${reviews(side.reviews)}`),
    side.words.map(([word, n]) => element("span", "chip", `${word} · ${number(n)}`)),
    quotes.map(quoteBlock),
    quotes.length < side.reviews && element("small", "", `A sample of ${quotes.length}.`));
}

function openTopic(topic, view) {
  const share = topic.share === null ? "" : ` ${percent(topic.share)} positive (${range(topic)}).`;
  const others = topic.wordings.filter((wording) => wording !== topic.name);
  byId("detail-title").textContent = topic.name + (view === data.views[0] ? "" : ` · ${view.name}`);
  byId("detail-body").replaceChildren(element("div", "",
    element("p", "muted", `In ${number(topic.reviews)} of ${reviews(view.reviews)}.${share}`,
      others.length && ` Includes: ${others.join(", ")}.`),
    data.periods.length > 1 && trendChart(topic, view, data),
    element("div", "pair", sideColumn(topic, "praise"), sideColumn(topic, "complaint")),
    topic.neutral.reviews && sideColumn(topic, "neutral")));
  byId("detail").showModal();
  byId("detail").scrollTop = 0;
}

function drawView() {
  const view = currentView();
  const dates = new Set(data.periods.length ? [data.periods[0], data.periods.at(-1)] : []);
  const when = (data.unit === "week" ? "weeks of " : "") + [...dates].join(" to ");
  byId("scope").textContent = [reviews(view.reviews), when, "select a topic to read quotes"].filter(Boolean).join(" · ");
  drawLeaders("liked", "praise", view);
  drawLeaders("disliked", "complaint", view);
  drawChanges(view);
  drawTopics();
}

byId("view").append(...data.views.map((view) => element("option", "", view.name)));
byId("view").onchange = drawView;
byId("search").oninput = byId("order").onchange = () => { shown = PAGE; drawTopics(); };
byId("more").onclick = () => { shown += 2 * PAGE; drawTopics(); };
byId("detail").onclick = (event) => {
  const { left, right, top, bottom } = byId("detail").getBoundingClientRect();
  const outside = event.x < left || event.x > right || event.y < top || event.y > bottom;
  if (event.target === byId("detail") && outside) byId("detail").close();
};
drawView();
drawComparison();
