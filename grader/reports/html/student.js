// One student's page: rubric, findings, decisions and source.

const NAMES_AT_ONCE = 24;
const PASSED_AT_ONCE = 4;

/** Finds the students before and after this one, in the list that the reader came from. */
function neighbours(view) {
  const students = listed(view);
  const index = students.findIndex((student) => student.key === view.student);
  if (index < 0) return {};
  const position = `${number(index + 1)} of ${number(students.length)}`;
  return { previous: students[index - 1], next: students[index + 1], position };
}

function studentPage(student, view) {
  const sources = sourceView(student);
  const documents = documentView(student);
  const lineAt = (place) => sources.lineAt(place) ?? documents.lineAt(place);
  const entries = report.entries.filter((entry) => entry.student === student.key);
  return [
    studentNavigation(view),
    studentHeading(student),
    student.error && errorNotice(student),
    student.override && overrideNotice(student),
    student.lateDoubt && lateNotice(student),
    el(
      "div.pair",
      el(
        "div",
        panel("rubric", "Rubric", null, student.criteria.map((row) => rubricRow(row, sources))),
        sumPanel(student),
        placeComments(student, { lineAt }),
        notesPanel(student.notes, sources),
        decisionForm(student),
      ),
      el(
        "div",
        documents.nodes,
        sources.nodes,
        entries.length > 0 &&
          panel("unused", "Superseded and ignored files", null, entryTable(entries, false)),
      ),
    ),
  ];
}

function studentNavigation(view) {
  const { previous, next, position } = neighbours(view);
  const link = (student, rel, words) =>
    el("a", student ? { href: linkTo({ ...view, student: student.key }), rel } : {}, words);
  return el(
    "nav",
    el("a", { href: linkTo({ ...view, student: null }) }, `← ${report.title}`),
    position &&
      el(
        "span",
        link(previous, "prev", "Previous"),
        el("span.quiet", position),
        link(next, "next", "Next"),
      ),
  );
}

function studentHeading(student) {
  const facts = [
    ["Id", student.name && student.id],
    ["Also known as", student.aliases?.join(", ")],
    ["Section", student.section],
    ["Slip days", student.slipDays],
    ["Attempt", student.attempt],
    ["From", student.origin],
  ].filter(([, value]) => value);
  return el(
    "header.masthead",
    el(
      "div",
      el("h1", { tabindex: -1 }, el("bdi", student.label)),
      el("dl.facts", facts.map(([title, value]) => el("div", el("dt", title), el("dd", value)))),
    ),
    el(
      "div.verdict",
      el("p.score", student.score ?? "–", el("small", ` / ${student.max}`)),
      el("p", statusFlags(student)),
    ),
  );
}

function errorNotice(student) {
  return el(
    "section.notice.ungraded",
    el("h2", "The grader failed on this submission"),
    el("pre", student.error),
    el("p", "This is no fault of the student's. Run ", el("code", "grader check"), " again."),
  );
}

function overrideNotice({ override, score }) {
  const rubric = override.rubric ? `the rubric gives ${override.rubric}` : "the rubric has no score";
  return el(
    override.stale ? "section.notice.review" : "section.notice",
    el("h2", `Overridden to ${score}; ${rubric}`),
    el("p.reason", override.reason),
    signature(override) !== "" && el("p.quiet", signature(override)),
    override.stale &&
      el("p", el("b", "The source or total has changed since."), " Override it again to settle it."),
  );
}

function lateNotice({ lateDoubt }) {
  return el(
    "section.notice.review",
    el("h2", "The late penalty is unclear"),
    el("p", `${lateDoubt[0].toUpperCase()}${lateDoubt.slice(1)}.`),
  );
}

function rubricRow(criterion, sources) {
  const { unmarked, manual } = criterion;
  const status = shownStatus(criterion);
  const summary = unmarked ? "not marked yet" : !manual && criterion.summary;
  return el(
    `div.criterion.${unmarked ? "unmarked" : status}`,
    el(
      "div.mark",
      el("span.sign", { role: "img", "aria-label": unmarked ? "To mark" : STATUS_WORDS[status] }),
      el("h3", criterion.id, criterion.hidden && el("span.flag", "hidden"), criterion.extra && el("span.flag", "extra credit")),
      el("span.quiet", summary ? withCode(summary) : status === "skipped" && "skipped"),
      el("span.figure", el("b", (!unmarked && criterion.score) || "–"), ` / ${criterion.max}`),
    ),
    markGiven(criterion),
    criterion.cases && el("dl.cases", criterion.cases.map(caseGroup)),
    findingCards(criterion.findings, sources),
  );
}

function caseGroup({ status, label, names }) {
  const atOnce = status === "passed" ? PASSED_AT_ONCE : NAMES_AT_ONCE;
  const others = names.length - atOnce;
  const onclick = () => fill(list, names.join(", "));
  const more = others > 0 && [" ", el("button.link", { onclick }, `and ${number(others)} more`)];
  const list = el("dd", names.slice(0, atOnce).join(", "), more);
  return el(`div.${status}`, el("dt", label), list);
}
