// The list of pairs, with what the reader should know of the class.

const report = JSON.parse(document.getElementById("data").textContent);
const works = report.students;
for (const work of works) work.label = (work.name || work.ids) + (work.term && " (earlier)");
for (const [at, pair] of report.pairs.entries()) {
  Object.assign(pair, { a: works[pair.a], b: works[pair.b], hash: `#${at + 1}` });
}

const NAMES_LISTED = 40;

function who(work) {
  return [
    el("bdi", work.name || work.ids),
    work.name && el("bdi.quiet", ` ${work.ids}`),
    work.term && el("span.flag", "earlier: ", el("bdi", work.term)),
  ];
}

const sameIdFlag = (pair) => pair.sameId && el("span.flag", "same id");

function figure(title, value) {
  return el("div", el("dt", title), el("dd", value));
}

function members(numbers) {
  const names = numbers.map((at, index) => [index ? ", " : "", who(works[at])]);
  if (names.length <= NAMES_LISTED) return el("p.members", names);
  return el("details.members", el("summary", plural(names.length, "submission")), names);
}

function pairRow(pair) {
  const open = () => getSelection().isCollapsed && (location.hash = pair.hash);
  const name = `${pair.a.label} and ${pair.b.label}, score ${pair.score}`;
  return el(
    pair.score >= report.line ? "tr.high" : "tr",
    { onclick: open },
    el("td.figure.total", pair.score),
    el("th", { scope: "row" }, el("a", { href: pair.hash, "aria-label": name }, who(pair.a))),
    el("td.name", who(pair.b), sameIdFlag(pair)),
    el("td.figure", `${pair.code}%`),
    el("td.figure", `${pair.names}%`),
    el("td.figure", pair.equalComments.count || "–"),
  );
}

/** Draws the list into `root`. `matching()` gives the pairs that the search leaves. */
function listPage(root) {
  const rows = new Map(report.pairs.map((pair) => [pair, pairRow(pair)]));
  const matching = () => report.pairs.filter((pair) => !rows.get(pair).hidden);
  const none = el("p.empty", { hidden: rows.size ? "" : null }, "No two submissions are much alike.");
  function filter() {
    const wanted = search.value.trim().toLowerCase();
    const has = (work) => `${work.name} ${work.ids} ${work.term}`.toLowerCase().includes(wanted);
    for (const [pair, row] of rows) row.hidden = !(has(pair.a) || has(pair.b));
    none.hidden = matching().length > 0;
    none.textContent = "No pair on this page has that student. similar.csv lists more.";
  }
  const search = el("input", { type: "search", placeholder: "Name or id", "aria-label": "Search", oninput: filter });
  const earlier = works.filter((work) => work.term).length;
  const heads = ["Code in common", "Names in common", "Equal comments"];
  const left = report.listed - rows.size;
  fill(
    root,
    el(
      "header.masthead",
      el("div", el("h1", { tabindex: -1 }, report.title), el("p.quiet", `As compared on ${report.made}`)),
      el(
        "dl.figures",
        figure("Submissions", number(works.length - earlier)),
        earlier > 0 && figure("From earlier terms", number(earlier)),
        figure(`Pairs at ${report.line} or more`, number(report.worthReading)),
      ),
    ),
    report.cautions.map((caution) => el("p.notice.review", caution)),
    panel(
      "pairs",
      "Pairs",
      `Most alike first. At ${report.line}, a pair stands out from this class. Starter code counts for nothing, and common code for little.`,
      rows.size > 0 && [
        el("div.toolbar", search),
        el("div.scroller", el(
          "table",
          el("thead", el("tr", el("th.figure", "Score"), el("th", "Student"), el("th", "Is like"), heads.map((head) => el("th.figure", head)))),
          el("tbody", { id: "rows" }, [...rows.values()]),
        )),
      ],
      none,
      left > 0 && el("p.empty.rest", `similar.csv lists ${plural(left, "more pair")}.`),
    ),
    report.groups.length > 0 &&
      panel("linked", "Groups", `Linked by pairs at ${report.line} or more, so they may share a source.`, report.groups.map(members)),
    report.tooShort.length > 0 &&
      panel("short", "Not compared", "These have next to nothing but starter code, or code that most of the class has.", members(report.tooShort)),
  );
  const linkOf = (pair) => rows.get(pair)?.querySelector("a");
  const focused = () => report.pairs.find((pair) => linkOf(pair) === document.activeElement);
  return { search, matching, focused, focus: (pair) => linkOf(pair)?.focus() };
}
