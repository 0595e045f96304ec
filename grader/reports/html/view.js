// The class, and the view of it that the address's hash describes.

const report = readData();
const studentsByKey = new Map(report.students.map((student) => [student.key, student]));
const criterionIds = new Set();

for (const student of report.students) {
  student.codes = new Set(student.findings.map((finding) => finding.code));
  student.words = folded([student.id, student.name, student.aliases, ...student.codes].join(" "));
  for (const criterion of student.criteria) criterionIds.add(criterion.id);
}

/** Counts markers' deductions. That is done here because they change with each decision. */
function itemFaults() {
  const found = new Map();
  report.students.forEach(({ criteria }, student) => {
    for (const { id, mark, doubt } of criteria) {
      for (const [item, value] of (!doubt && mark?.items) || []) {
        if (!value.startsWith("-")) continue;
        const key = `${id}: item ${item}`;
        const example = { student, message: mark.words };
        if (!found.has(key)) found.set(key, { key, code: id, item, members: [], example });
        found.get(key).members.push(student);
      }
    }
  });
  return [...found.values()].map((fault) => {
    const who = plural(fault.members.length, "student was", "students were");
    return { ...fault, sentence: `${who} marked down for \`${fault.item}\`.` };
  });
}

const faults = [...report.faults, ...itemFaults()].sort(
  (a, b) => Boolean(a.kind) - Boolean(b.kind) || b.members.length - a.members.length,
);
// A view's `fault` is a code, or the key of a sentence about some of those who have that code.
for (const { key, members } of faults) for (const at of members) report.students[at].codes.add(key);

const GROUPS = new Map([
  ["", ["All", () => true]],
  ["queue", ["To review", (student) => student.toReview || student.status === "ungraded"]],
  ["unmarked", ["To mark", (student) => student.toMark]],
  ["failed", ["Points lost", (student) => student.status === "failed"]],
  ["passed", ["Full marks", (student) => student.status === "passed"]],
  ["late", ["Late", (student) => student.late || student.penalty]],
  ["overridden", ["Overridden", (student) => student.override]],
]);

const membersOf = (group) => report.students.filter(GROUPS.get(group)[1]);
const criterionOf = (student, id) => student.criteria.find((criterion) => criterion.id === id);

const SORT_KEYS = new Map([
  ["id", (student) => student.id ?? ""],
  ["name", (student) => student.label],
  ["status", (student) => ["ungraded", "review", "failed", "passed"].indexOf(student.status)],
  ["score", (student) => student.order ?? -1],
  ...[...criterionIds].map((id) => [`:${id}`, (student) => criterionOf(student, id)?.order ?? -1]),
]);

/** Reads the view's optional fields: q, group, fault, band, sort, descending and student. */
const currentView = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

function linkTo(view) {
  const fields = Object.entries(view).filter(([, value]) => isPresent(value) && value !== "");
  return `#${new URLSearchParams(fields)}`;
}

/** Returns the students that a view lists, in its order. */
function listed(view) {
  const terms = folded(view.q ?? "").split(/\s+/);
  const students = membersOf(GROUPS.has(view.group) ? view.group : "").filter(
    (student) =>
      (!view.fault || student.codes.has(view.fault)) &&
      (!view.band || student.band === Number(view.band)) &&
      terms.every((term) => student.words.includes(term)),
  );
  const key = SORT_KEYS.get(view.sort) ?? SORT_KEYS.get("id");
  const collator = new Intl.Collator("en", { numeric: true });
  const compare = (a, b) => (typeof a === "string" ? collator.compare(a, b) : a - b);
  const direction = view.descending ? -1 : 1;
  return students.sort((a, b) => direction * compare(key(a), key(b)));
}

function bandWords(band) {
  const [from, to] = report.bands.slice(band);
  if (to !== undefined) return `${from} to under ${to} points`;
  return `${from} points${report.students.some(({ order }) => order > from) ? " or more" : ""}`;
}

/** Change the view. A step that is not worth a press of Back replaces the present one. */
function go(changes, { replace = false } = {}) {
  const link = linkTo({ ...currentView(), ...changes });
  // Browsers ration history.replaceState, and a held key would use up the ration.
  if (replace) location.replace(link);
  else location.hash = link;
  draw();
}
