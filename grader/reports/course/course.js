// Draws the course: its assignments, the work that is not one student's, and every grade.

const course = JSON.parse(document.getElementById("data").textContent);
const hasSections = course.students.some((student) => student.section);
const hasSlipDays = course.students.some((student) => student.left);
const having = (test) => (student) => student.grades.some(test);
const GROUPS = new Map([
  ["All", () => true],
  ["Missing work", having((grade) => grade.state === "missing")],
  ["Late", having((grade) => grade.late)],
  ["Waiting for a person", having((grade) => grade.waits)],
]);
if (hasSlipDays) GROUPS.set("No slip days left", (student) => student.left === "0");

const inReport = (report, key) => `${report}#${new URLSearchParams({ student: key })}`;

function gradeCell(grade, at) {
  const { report, max } = course.assignments[at];
  if (!grade.key) return el("td.figure.missing", "missing");
  const score = grade.score && (grade.max === max ? grade.score : `${grade.score}/${grade.max}`);
  return el(
    grade.waits ? "td.figure.waits" : "td.figure",
    el("a", { href: inReport(report, grade.key) }, score ?? grade.waits),
    score && grade.waits && el("small.waits", grade.waits),
    grade.late?.map((cost) => el("small", cost)),
  );
}

function studentRow(student) {
  return el(
    "tr",
    el("th", { scope: "row" }, student.name ?? student.id, student.name && el("span.quiet", student.id)),
    hasSections && el("td.quiet", student.section),
    hasSlipDays && el("td.figure.total", student.left),
    student.grades.map(gradeCell),
  );
}

function grades() {
  const rows = course.students.map((student) => ({
    student,
    node: studentRow(student),
    words: folded([student.id, student.name, student.section, student.aliases].join(" ")),
  }));
  let group = "All";
  const search = el("input", { type: "search", "aria-label": "Search", placeholder: "Name, id or section", oninput: filter });
  const none = el("p.empty", { hidden: "" }, "No student fits.");
  const buttons = [...GROUPS].map(([name, test]) =>
    el("button", { value: name, onclick: () => ((group = name), filter()) }, name, " ", el("b", number(course.students.filter(test).length))),
  );
  function filter() {
    const terms = folded(search.value).split(/\s+/);
    for (const { student, node, words } of rows) {
      node.hidden = !(GROUPS.get(group)(student) && terms.every((term) => words.includes(term)));
    }
    for (const button of buttons) button.setAttribute("aria-pressed", button.value === group);
    none.hidden = rows.some(({ node }) => !node.hidden);
  }
  addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target === search) return;
    event.preventDefault();
    search.select();
    search.focus();
  });
  filter();
  const header = el(
    "tr",
    el("th", "Student"),
    hasSections && el("th", "Section"),
    hasSlipDays && el("th.figure", "Slip days", el("small", "left")),
    course.assignments.map(({ name, max, report }) =>
      el("th.figure", el("a", { href: report }, name), el("small", `of ${max}`)),
    ),
  );
  return panel(
    "term",
    "Students",
    null,
    el("div.toolbar", search, el("div.groups", buttons)),
    el("table", el("thead", header), el("tbody", rows.map(({ node }) => node))),
    none,
  );
}

function assignments() {
  const graded = course.assignments.map(({ name, title, report, counts }) =>
    el("tr", el("th", el("a", { href: report }, name)), el("td", title !== name && title), el("td", counts || "All in, and settled")),
  );
  const rest = course.notGraded.map((entry) => el("tr.quiet", el("th", entry), el("td"), el("td", "Not graded yet")));
  return panel("weeks", "Assignments", null, el("table", el("tbody", graded, rest)));
}

function strays() {
  const rows = course.strays.map(({ assignment, report, key, id, problem }) =>
    el("tr", el("td", assignment), el("th", el("a", { href: inReport(report, key) }, id)), el("td", problem)),
  );
  const advice = "To give one to a student, put its id in their row of the roster, under aliases.";
  return rows.length > 0 && panel("strays", "Work to match", advice, el("table", el("tbody", rows)));
}

fill(
  document.getElementById("course"),
  el("header.masthead", el("div", el("h1", course.title), el("p.quiet", plural(course.students.length, "student")))),
  strays(),
  grades(),
  assignments(),
);
