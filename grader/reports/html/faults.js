// The commonest faults, each as a sentence with one example.

const FAULTS_AT_ONCE = 5;

function commonestFaults(toggle) {
  if (!faults.length) {
    return panel("faults", "Commonest faults", null, el("p.empty", "No faults were found."));
  }
  const row = (fault) =>
    el(
      fault.kind ? "div.free" : "div",
      { "--share": fault.members.length / report.students.length },
      toggle(
        "fault",
        fault.key,
        {},
        el("span.sentence", withCode(fault.sentence)),
        el("span.tag", el("code", fault.code), fault.kind && el("span.flag", fault.kind)),
      ),
      faultExample(fault),
    );
  const rows = foldedList(faults, row, FAULTS_AT_ONCE);
  return panel("faults", "Commonest faults", "select one to see who made it", rows);
}

function faultExample({ key, example: { student: index, place, message, source, hidden } }) {
  const student = report.students[index];
  return el(
    "p.example",
    el("a", { href: linkTo({ fault: key, student: student.key }) }, el("bdi", student.label)),
    place && `, ${place}`,
    hidden && el("span.flag", "hidden from students"),
    message && [": ", withCode(message)],
    source && [" ", el("code.quoted", source)],
  );
}
