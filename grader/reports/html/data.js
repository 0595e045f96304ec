// Reads the data that data.py embeds, which leaves out whatever is empty.

function readData() {
  const data = JSON.parse(document.getElementById("data").textContent);
  for (const student of data.students) {
    for (const list of ["criteria", "notes", "files"]) student[list] ??= [];
    student.faults = student.criteria.flatMap((criterion) => criterion.findings ?? []);
    student.findings = [...student.faults, ...student.notes];
    student.label = student.name ?? student.id ?? "";
  }
  return data;
}
