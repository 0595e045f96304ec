// What people have decided about one student: marks, comments and the sum.

/** Shows who made a decision and when, by the author's own clock. */
const signature = ({ author, time }) =>
  [author, time?.replace(/^(\S{10})T(\d\d:\d\d)\S*$/, "$1 $2")].filter(Boolean).join(", ");

/** Shows a student's status and flags. The marking page uses only `flags`, as it changes the rest. */
function statusFlags(student) {
  const isOnlyUnmarked = student.toMark && !student.toReview;
  return [
    isOnlyUnmarked ? el("span.status.unmarked", "To mark") : statusBadge(student.status),
    student.toMark && student.toReview && el("span.flag", "to mark"),
    flags({ ...student, late: student.late && !student.penalty }),
    student.penalty && el("span.flag", `late -${student.penalty}`),
    student.adjusted && el("span.flag", `adjusted ${student.adjusted}`),
  ];
}

function markGiven({ mark, doubt }) {
  const item = ([words, value]) => el("p", el("b", value), " ", words);
  return [
    doubt && el("p.doubt", `To look at again: ${doubt}.`),
    mark &&
      el(
        "div.said",
        el("p.quiet", `Marked by ${signature(mark)}`, mark.was && `; the grader gave ${mark.was}`),
        mark.items && mark.given && item(["before items", mark.given]),
        mark.items?.map(item),
        mark.words && el("p.reason", mark.words),
      ),
  ];
}

function commentCard(comment, withPlace) {
  const facts = [
    signature(comment),
    comment.about,
    withPlace && comment.file && `${comment.file} line ${comment.line}`,
    comment.earlier && "on an earlier version",
  ];
  return el(
    "div.said",
    el("p.quiet", facts.filter(Boolean).join(" · ")),
    comment.quote && el("p", el("code.quoted", comment.quote)),
    comment.words && el("p.reason", comment.words),
  );
}

/** Puts each comment under its line, and returns a panel of those that have none to go under. */
function placeComments(student, sources) {
  const others = [];
  for (const comment of student.said ?? []) {
    const line = !comment.earlier && sources.lineAt(comment);
    if (line) putUnder(line, commentCard(comment, false));
    else others.push(commentCard(comment, true));
  }
  return others.length > 0 && panel("comments", "Comments", null, others);
}

function sumPanel({ sum }) {
  const row = (step) =>
    el(
      "tr",
      el("th", { scope: "row" }, step.label),
      el("td", el("span.reason", step.words), step.author && el("p.quiet", signature(step))),
      el("td.figure", step.amount),
    );
  return sum && panel("sum", "The sum", null, el("table", el("tbody", sum.map(row))));
}
