// The marker's edits (saved.py has their fields): kept in the browser, saved to a file, loaded again.
// Each has a storage key of its own and the later stamp wins, so tabs and files merge in any order.

const page = readData();
const collator = new Intl.Collator("en", { numeric: true });
page.students.sort((a, b) => collator.compare(a.label, b.label));
const studentsById = new Map(page.students.map((student) => [student.student, student]));
const MOST_BYTES = 20_000_000;
const KEY_PREFIX = `grader-marks:${JSON.stringify([page.assignment, page.marker.toLowerCase()])}:`;

/** Edits are kept by student, and then by slot. */
const edits = new Map();
/** This holds the stamp that each edit had when it was last saved to a file. */
const filed = new Map();
let storageRefused = false;

const nameOf = (edit) => JSON.stringify([edit.student, edit.slot]);
const editsOf = (id) => edits.get(id) ?? edits.set(id, new Map()).get(id);

function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    storageRefused = true;
  }
}

function isEdit(edit) {
  const isText = (value) => typeof value === "string";
  return (
    [edit?.student, edit?.slot, edit?.digest, edit?.comment ?? "", edit?.file ?? ""].every(isText) &&
    [edit.stamp, edit.score ?? 0, edit.line ?? 0].every(Number.isFinite) &&
    Array.isArray(edit.items ?? []) &&
    (edit.items ?? []).every(isText)
  );
}

/** Keeps an edit unless a later one is known, and tells whether it was kept. */
function remember(edit) {
  const isLater = edit.stamp > (editsOf(edit.student).get(edit.slot)?.stamp ?? 0);
  if (isLater) editsOf(edit.student).set(edit.slot, edit);
  return isLater;
}

function parsed(text) {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}

function readKey(key) {
  if (!key?.startsWith(KEY_PREFIX)) return;
  const value = parsed(withStorage((storage) => storage.getItem(key)));
  if (isEdit(value)) remember(value);
  else if (key.startsWith(`${KEY_PREFIX}filed`)) filed.set(key.slice(`${KEY_PREFIX}filed`.length), value);
}

const readStorage = () => withStorage((storage) => Object.keys(storage).forEach(readKey));
const store = (key, value) =>
  withStorage((storage) => storage.setItem(KEY_PREFIX + key, JSON.stringify(value)));

function noteFiled(edit) {
  if (edit.stamp <= filed.get(nameOf(edit))) return;
  filed.set(nameOf(edit), edit.stamp);
  store(`filed${nameOf(edit)}`, edit.stamp);
}

/** Once an edit has been imported, the results have the last word on it. */
const isImported = (edit) => edit.stamp <= studentsById.get(edit.student)?.taken[edit.slot];

/** Returns what this marker says in a slot. */
function said(student, slot) {
  const edit = editsOf(student.student).get(slot);
  return (edit && !isImported(edit) ? edit : student.own[slot]) ?? {};
}

const stampOf = (student, slot) =>
  Math.max(editsOf(student.student).get(slot)?.stamp ?? 0, student.taken[slot] ?? 0);

/** Lists each slot in which this marker has said something of a student. */
const slotsOf = (student) =>
  [...new Set([...Object.keys(student.own), ...editsOf(student.student).keys()])].sort();

/** Lists the slots of a student's comments, at lines or general, oldest first. */
const commentSlots = (student) =>
  slotsOf(student).filter((slot) => slot.startsWith("comment:") && said(student, slot).comment?.trim());

function say(student, slot, fields) {
  const edit = { student: student.student, slot, digest: student.digest, ...fields };
  readKey(KEY_PREFIX + nameOf(edit));
  Object.assign(edit, { stamp: Math.max(Date.now(), stampOf(student, slot) + 1), cohort: page.cohort });
  remember(edit);
  store(nameOf(edit), edit);
  dispatchEvent(new Event("edited"));
}

/** Lists this cohort's edits, including those for a student who was handed on. */
const allEdits = () =>
  [...edits.values()]
    .flatMap((slots) => [...slots.values()])
    .filter((edit) => studentsById.has(edit.student) || edit.cohort === page.cohort);

const unsaved = () =>
  allEdits().filter((edit) => !isImported(edit) && !(edit.stamp <= filed.get(nameOf(edit))));

/** Saves all the edits to a file, and returns its name. */
function saveFile() {
  readStorage();
  const { format, format_version, assignment, marker } = page;
  const saved = { format, format_version, assignment, marker, edits: allEdits() };
  const href = URL.createObjectURL(new Blob([JSON.stringify(saved, null, 1)]));
  const time = new Date().toLocaleString("sv").slice(0, 16).replace(":", "");
  const download = `${`${assignment} ${marker} ${time}`.replace(/[^\p{L}\p{N}]+/gu, "-")}.json`;
  el("a", { href, download }).click();
  saved.edits.forEach(noteFiled);
  return download;
}

/** Loads a saved file and returns how many edits were new, or throws why none was taken. */
async function loadFile(file) {
  const saved = file.size > MOST_BYTES ? null : parsed(await file.text());
  const refuse = (why) => {
    throw new Error(`${file.name} ${why}. Nothing was loaded.`);
  };
  if (saved?.format !== page.format) refuse("is not a file that a marking page saved");
  if (saved.format_version !== page.format_version) refuse("was saved by another version of the grader");
  if (saved.assignment !== page.assignment) refuse(`is for ${saved.assignment}, not ${page.assignment}`);
  if (String(saved.marker).toLowerCase() !== page.marker.toLowerCase()) {
    refuse(`holds the marks of ${saved.marker}, and this is the page of ${page.marker}`);
  }
  if (!Array.isArray(saved.edits) || !saved.edits.every(isEdit)) refuse("is damaged");
  readStorage();
  const news = saved.edits.filter(remember);
  for (const edit of news) store(nameOf(edit), edit);
  saved.edits.forEach(noteFiled);
  return news.length;
}
