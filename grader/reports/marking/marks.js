// Adds up the edits as a preview. The sums that count are in course/store/applying.py.

const signedPoints = (value) => (value < 0 ? `−${points(-value)}` : `+${points(value)}`);

const isMark = (edit) => isPresent(edit.score) || edit.items?.length > 0;
const ownMark = (student, criterion) => said(student, `mark:${criterion.name}`);
const criterionIn = (student, slot) => student.criteria.find(({ name }) => slot === `mark:${name}`);

/** Tells whether a criterion's comment is hidden. Words that were written for staff stay with them. */
function isForStaff(student, criterion) {
  const own = ownMark(student, criterion);
  return Boolean(criterion.hidden || (own.hidden && own.comment));
}

function writeMark(student, criterion, edit) {
  const { out_of, seen, corrects } = criterion;
  const hidden = isForStaff(student, criterion);
  say(student, `mark:${criterion.name}`, { out_of, seen, corrects, hidden, ...edit });
}

/** Repeats an edit, without confirming a mark that is in doubt. */
function restated(edit) {
  const { score, items, comment, digest, out_of, corrects } = edit;
  return isMark(edit) ? { score, items, comment, digest, out_of, corrects } : { comment };
}

function markOf(student, criterion) {
  const own = ownMark(student, criterion);
  return isMark(own) ? own : criterion.theirs;
}

/** Returns the points that items apply to, where no score is given. */
function startOf({ items, most }) {
  const awards = items.every(([, value]) => value >= 0) && items.some(([, value]) => value);
  return awards ? 0 : most;
}

function scoreOf(criterion, mark) {
  if (!mark) return criterion.automatic;
  const applied = criterion.items.filter(([name]) => mark.items?.includes(name));
  const sum = applied.reduce((sum, [, value]) => sum + value, mark.score ?? startOf(criterion));
  return Math.min(Math.max(sum, 0), criterion.most);
}

const markWords = (criterion, mark) => [points(scoreOf(criterion, mark)), ...(mark.items ?? [])].join(", ");

/** Says why a mark has to be given again, if it has to be. */
function doubtOf(student, criterion, mark) {
  if (!criterion.most) return undefined;
  const gone = mark.items?.find((item) => !criterion.items.some(([name]) => name === item));
  if (mark.digest && mark.digest !== student.digest) return "the work has changed since it was marked";
  if (gone) return `the rubric no longer has the item ${gone}`;
  if (isPresent(mark.score) && mark.out_of !== criterion.out_of) return `it was marked out of ${mark.out_of}`;
  const hasMoved = mark.corrects && criterion.corrects && mark.corrects !== criterion.corrects;
  if (hasMoved && scoreOf(criterion, mark) !== criterion.automatic) {
    return "the automatic score has changed since it was marked";
  }
}

function isOpen(student, criterion) {
  const mark = markOf(student, criterion);
  return mark ? Boolean(doubtOf(student, criterion, mark)) : criterion.review;
}

const acceptanceOf = (student, code) =>
  [said(student, `accept:${code}`), ...student.accepted.filter((edit) => edit.about === code)].find(
    (edit) => edit.accept && edit.digest === student.digest,
  );

const questionsOf = (student) => [
  ...new Set(student.notes.filter((note) => note.review).map((note) => note.code)),
];

function openCount(student) {
  if (student.override) return 0;
  const criteria = student.criteria.filter((criterion) => isOpen(student, criterion));
  return criteria.length + questionsOf(student).filter((code) => !acceptanceOf(student, code)).length;
}

function totalOf(student) {
  if (student.override || isPresent(student.error)) return student.score ?? "–";
  const scores = student.criteria.map((criterion) => scoreOf(criterion, markOf(student, criterion)));
  return points(Math.max(0, scores.reduce((sum, score) => sum + score, student.beyond)));
}
