// The class page: figures, distribution, review queue, table and unused files.

const QUEUE_AT_ONCE = 6;

function overview(root) {
  const table = studentTable();
  const toggles = [];

  /** Makes a button that narrows the table to the students it counts. */
  function toggle(field, value, attributes, ...content) {
    function onclick() {
      const chosen = currentView()[field] !== value;
      go({ q: null, group: null, fault: null, band: null, [field]: chosen && value });
      if (chosen) table.node.scrollIntoView({ block: "nearest" });
    }
    const button = el("button", { ...attributes, onclick }, content);
    toggles.push([button, field, value]);
    return button;
  }

  fill(
    root,
    masthead(),
    el("div.pair", distribution(toggle), commonestFaults(toggle)),
    reviewQueue(),
    rosterPanel(),
    splittingInputs(),
    growthPlots(),
    table.node,
    unusedFiles(),
  );

  let shown;
  function update(view) {
    // Coming back from a student leaves the rows, and so the reader's place, as they were.
    if (shown === linkTo(view)) return;
    shown = linkTo(view);
    for (const [button, field, value] of toggles) button.ariaPressed = view[field] === value;
    table.update(view);
  }
  return { table, update };
}

/** Averages the scores, or only their automatic part while unmarked criteria would count as 0. */
function averages() {
  const isEarly = membersOf("unmarked").length > 0;
  const automatic = (student, field) =>
    student.criteria.reduce((sum, row) => sum + (row.manual || (row.extra && field === "max") ? 0 : Number(row[field])), 0);
  const graded = report.students.filter((student) => (isEarly ? !student.error : student.score));
  const scores = graded.map((student) => (isEarly ? automatic(student, "order") : student.order));
  const most = isEarly ? points(Math.max(...graded.map((each) => automatic(each, "max")))) : report.max;
  scores.sort((a, b) => a - b);
  const mean = (some) => (some.length ? points(some.reduce((a, b) => a + b) / some.length) : null);
  const middle = scores.slice((scores.length - 1) >> 1, (scores.length >> 1) + 1);
  return [
    [isEarly ? "Automatic median" : "Median", mean(middle), most],
    [isEarly ? "Automatic mean" : "Mean", mean(scores), most],
  ];
}

function masthead() {
  const unmarked = membersOf("unmarked").length;
  const figure = (title, value, of) =>
    el("div", el("dt", title), el("dd", value ?? "–", value && of && el("small", ` / ${of}`)));
  const facts = [
    plural(report.students.length, "submission"),
    report.compiler,
    report.sandbox && `sandbox: ${report.sandbox}`,
  ];
  return el(
    "header.masthead",
    el("div", el("h1", report.title), el("p.quiet", facts.filter(Boolean).join(" · "))),
    el(
      "dl.figures",
      averages().map((average) => figure(...average)),
      !unmarked && figure("Full marks", number(membersOf("passed").length)),
      figure("To review", number(membersOf("queue").length)),
      unmarked > 0 && figure("To mark", number(unmarked)),
    ),
  );
}

function distribution(toggle) {
  const counts = report.bands.map(() => 0);
  const graded = report.students.filter((student) => student.score);
  for (const student of graded) counts[student.band]++;
  const tallest = Math.max(1, ...counts);
  const bars = counts.map((count, band) => {
    const words = `${bandWords(band)}: ${plural(count, "student")}`;
    return toggle(
      "band",
      String(band),
      { "aria-label": words, title: words, disabled: !count, "--share": count / tallest },
      el("span.count", count > 0 && number(count)),
      el("span.bar"),
      el("span.tick", report.bands[band]),
    );
  });
  const ungraded = report.students.length - graded.length;
  const unmarked = membersOf("unmarked").length;
  const caveats = [
    ungraded > 0 && `leaves out ${number(ungraded)} ungraded`,
    unmarked > 0 && `${number(unmarked)} may rise once marked`,
  ];
  const aside = caveats.filter(Boolean).join("; ") || null;
  return panel("distribution", "Scores", aside, el("div.bars", bars));
}

function foldedList(items, drawItem, atOnce) {
  const [list, more] = [el("ul"), el("button.more")];
  pagedRows(list, more, items, (item) => el("li", drawItem(item)), atOnce);
  return [list, more];
}

function whyInQueue(student) {
  if (student.status === "ungraded") return student.error?.split("\n")[0];
  if (student.override?.stale) return "the source or the total has changed since the override";
  const doubted = student.criteria.find(({ status, unmarked }) => status === "review" && !unmarked);
  if (doubted?.doubt) return `${doubted.id}: ${doubted.doubt}`;
  const finding = student.findings.find(({ review }) => review) ?? doubted?.findings?.[0];
  return finding?.message ?? doubted?.summary ?? student.lateDoubt;
}

function reviewQueue() {
  const students = listed({ group: "queue", sort: "status" });
  if (!students.length) return null;
  const row = (student) =>
    el(
      "a",
      { href: linkTo({ group: "queue", sort: "status", student: student.key }) },
      el("span.who", el("bdi", student.label), student.name && el("bdi.quiet", student.id)),
      statusBadge(student.status),
      el("span.why", withCode(whyInQueue(student))),
      el("span.figure", student.score ?? "–"),
    );
  const aside = "each page has the command that settles it; a regrade retries the ungraded";
  return panel("queue", "Review queue", aside, foldedList(students, row, QUEUE_AT_ONCE));
}

function rosterPanel() {
  const strays = report.students.filter((student) => student.unmatched);
  if (!strays.length && !report.absent.length) return null;
  const stray = (student) => {
    const link = el("a", { href: linkTo({ student: student.key }) }, student.id);
    return el("p.empty", link, ` ${student.unmatched}`);
  };
  const absent = `No work from ${plural(report.absent.length, "student")}: ${report.absent.join("; ")}`;
  const aside = strays.length ? "to give work to a student, put its id under aliases in their row" : null;
  return panel("roster", "Roster", aside, strays.map(stray), report.absent.length > 0 && el("p.empty", absent));
}

function entryTable(entries, withStudent) {
  const [body, more] = [el("tbody"), el("button.more")];
  function row(entry) {
    const student = studentsByKey.get(entry.student);
    const link = student && el("a", { href: linkTo({ student: student.key }) }, student.label);
    return el(
      "tr",
      el("td.path", el("code", entry.path)),
      el("td", entry.fate),
      el("td", entry.reason),
      withStudent && el("td", link),
    );
  }
  pagedRows(body, more, entries, row, ROWS_AT_ONCE);
  const titles = ["File", "Outcome", "Reason", ...(withStudent ? ["Student"] : [])];
  const head = el("tr", titles.map((title) => el("th", { scope: "col" }, title)));
  return [el("div.scroller", el("table", el("thead", head), body)), more];
}

function unusedFiles() {
  if (!report.entryCount) return null;
  const leftOut = report.entryCount - report.entries.length;
  return el(
    "details.panel.entries",
    el(
      "summary",
      el("h2", "Superseded and ignored files"),
      el("span.quiet", number(report.entryCount)),
    ),
    entryTable(report.entries, true),
    leftOut > 0 && el("p.empty", `${number(leftOut)} more are listed in results.json.`),
  );
}
