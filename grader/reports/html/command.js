// Writes the command that records a decision, since the page itself can change nothing.

const shellWord = (word) =>
  /^[\w@%+:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;

/** Returns the report's folder, so that a command cannot reach another run's results. */
function resultsFolder() {
  if (location.protocol !== "file:" || location.host) return null;
  try {
    const path = decodeURIComponent(location.pathname).replace(/^\/(?=[A-Za-z]:)/, "");
    return path.slice(0, path.lastIndexOf("/")) || "/";
  } catch {
    return null; // The path is not UTF-8.
  }
}

/** Lists the possible decisions, each with its command and the options for `number` and `text`. */
function decisionsFor(student) {
  const mark = (criterion) => ({
    title: `Mark ${criterion.id}`,
    isOpen: criterion.status === "review" && !student.override,
    isLost: criterion.status === "failed",
    words: ["mark", student.argument, criterion.argument ?? criterion.id],
    number: ["--score", "Score"],
    // Items apply on top of the score, so one that has them in it would count them twice.
    value: criterion.mark || criterion.manual ? criterion.mark?.given : criterion.score,
    offers: criterion.offers,
    comment: criterion.mark?.words?.replaceAll("\n", " "),
    taken: criterion.mark?.items?.map(([, , argument]) => argument),
    text: ["--comment", "Comment"],
  });
  const accept = ([code, argument]) => ({
    title: `Accept the score despite ${code}`,
    isOpen: true,
    words: ["mark", student.argument],
    options: [`--accept ${argument}`],
    text: ["--comment", "Comment"],
  });
  const reasoned = (title, command, number, more) => ({
    title,
    words: [command, student.argument],
    number,
    text: ["--reason", "Reason"],
    ...more,
  });
  const graded = student.error ? [] : student.criteria;
  return [
    ...graded.filter((criterion) => !criterion.unmarked).map(mark),
    ...(student.questions ?? []).map(accept),
    ...graded.filter((criterion) => criterion.unmarked).map(mark),
    reasoned("Add or take points", "adjust", ["--by", "Points"]),
    reasoned("Give an extension", "adjust", ["--extend", "Days"]),
    reasoned("Override the whole total", "override", ["--score", "Score"], {
      value: student.score,
      isOpen: Boolean(student.override || student.error),
    }),
  ];
}

function decisionForm(student) {
  const folder = resultsFolder();
  const decisions = decisionsFor(student);
  const choice = el("select", { id: "decision" }, decisions.map(({ title }) => el("option", title)));
  const score = el("input", { id: "score", inputmode: "decimal" });
  const reason = el("input", { id: "reason", placeholder: "the student sees this" });
  const [scoreTitle, reasonLabel, items] = [el("span"), el("label"), el("div.offers")];
  const scoreLabel = el("label", scoreTitle, score);
  const command = el("pre", { id: "command" });
  const copy = el("button", { id: "copy", "aria-live": "polite" });
  const chosen = () => decisions[choice.selectedIndex];

  function choose() {
    const { number, text, value, comment, offers = [], taken = [] } = chosen();
    const box = ([words, worth, argument]) => {
      const attributes = { type: "checkbox", value: argument, checked: taken.includes(argument) };
      return el("label", el("input", attributes), el("b", worth), " ", words);
    };
    score.value = value ?? "";
    reason.value = comment ?? "";
    scoreLabel.hidden = !number;
    fill(reasonLabel, text[1], reason);
    fill(items, offers.map(box)).hidden = !offers.length;
    update();
  }

  function update() {
    const { words: [name, ...about], number, text, options = [] } = chosen();
    const ticked = [...items.querySelectorAll(":checked")].map((box) => `--item ${box.value}`);
    fill(scoreTitle, ticked.length ? "Starting score" : number?.[1]);
    score.required = Boolean(number) && !ticked.length;
    reason.required = text[0] === "--reason";
    const given = (option, input, value) =>
      value || input.required ? [`${option} ${shellWord(value)}`] : [];
    const all = [
      ...options,
      ...(number ? given(number[0], score, score.value.trim().replace(",", ".")) : []),
      ...ticked,
      ...given(text[0], reason, reason.value.trim()),
      `--out ${shellWord(folder ?? ".")}`,
    ];
    // Without the "--", an id that starts with a dash would be read as an option.
    const isDashed = student.key.startsWith("-") || about.some((word) => word.startsWith("-"));
    const rest = isDashed ? [...all, "--", ...about] : [...about, ...all];
    command.textContent = `grader ${name} ${rest.join(" ")}`;
    copy.textContent = "Copy";
  }

  async function onsubmit(event) {
    event.preventDefault();
    try {
      await navigator.clipboard.writeText(command.textContent);
      copy.textContent = "Copied";
    } catch {
      getSelection().selectAllChildren(command);
      copy.textContent = "Selected";
    }
  }

  const likeliest = decisions.find((each) => each.isOpen) ?? decisions.find((each) => each.isLost);
  choice.selectedIndex = Math.max(0, decisions.indexOf(likeliest));
  choice.onchange = choose;
  choose();
  return panel(
    "decide",
    "Decide",
    folder ? "run this, then reload" : "run this in the folder of results, then reload",
    el(
      "form",
      { oninput: update, onsubmit, autocomplete: "off" },
      el("label.choice", "What to do", choice),
      items,
      scoreLabel,
      reasonLabel,
      copy,
      command,
    ),
  );
}
