// The generated inputs that split the class, each with the answer that most who missed it gave.

const SPLITS_AT_ONCE = 3;

function splittingInputs() {
  if (!report.splits.length) return null;
  const side = (title, text) => el("div", el("span.quiet", title), el("pre", text ?? el("span.quiet", "nothing")));
  function row(split) {
    const student = report.students[split.student];
    const alike = split.alike > 0 && `, as they did ${plural(split.alike, "other input")}`;
    return el(
      "div",
      el(
        "p",
        el("code", split.case),
        `: ${number(split.wrong)} of ${plural(split.tried, "student")} got it wrong`,
        alike,
        ". One is ",
        el("a", { href: linkTo({ student: student.key }) }, el("bdi", student.label)),
        ".",
      ),
      el(
        "div.sides",
        side("input", split.input),
        side("your solution printed", split.expected),
        split.agreeing > 0 && side(`${plural(split.agreeing, "student")} printed`, split.printed),
      ),
    );
  }
  const aside = "where many agree on another answer, see whether the task allows it";
  const rows = foldedList(report.splits, row, SPLITS_AT_ONCE);
  return panel("splits", "Inputs that split the class", aside, rows);
}
