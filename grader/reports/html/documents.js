// A student's written answers. Nothing of theirs becomes markup, and no address that we make for
// a file has a type that a browser would run: a blob shares this page's storage, and so its marks.

const PICTURE_TYPES = { png: "image/png", jpg: "image/jpeg", gif: "image/gif", webp: "image/webp" };
const WORDS_ONLY = {
  html: "its words only, without layout or pictures",
  docx: "its words only; open the file for layout, formulas and pictures",
  odt: "its words only; open the file for layout, formulas and pictures",
};
const blobsInUse = [];

function fileSize(bytes) {
  if (bytes >= 2 ** 20) return `${(bytes / 2 ** 20).toFixed(1)} MiB`;
  return bytes >= 1024 ? `${Math.round(bytes / 1024)} KiB` : plural(bytes, "byte");
}

/** Returns the base64 of a file that the page carries, if it does. */
const carried = (file) => document.getElementById(`document-${file.digest}`)?.textContent;

/** Gives the address of the page's own copy of a file, or else of the one in the results. */
function addressOf(file, type) {
  const base64 = carried(file);
  if (!base64) return file.link;
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  blobsInUse.push(URL.createObjectURL(new Blob([bytes], { type })));
  return blobsInUse.at(-1);
}

/** Draws an SVG as pixels, so that not even "open image in new tab" can run it. */
function flattened(file) {
  const base64 = carried(file) ?? file.picture;
  if (!base64) return el("p.empty", "This picture is too large for the report. The marker's page has it.");
  const canvas = el("canvas", { role: "img", "aria-label": file.name });
  const image = new Image();
  image.onload = () => {
    canvas.width = 1600;
    canvas.height = Math.min(8000, (1600 * image.height) / image.width || 1200);
    canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  };
  image.onerror = () => canvas.replaceWith(el("p.empty", "This picture is damaged."));
  image.src = `data:image/svg+xml;base64,${base64}`;
  return canvas;
}

/** Draws one document as a panel. One with text has `.line` elements, as a source has. */
function documentPanel(file) {
  const saveAs = file.stored.split("/").at(-1);
  const ending = saveAs.split(".").at(-1).toLowerCase();
  const type = { pdf: "application/pdf", picture: PICTURE_TYPES[ending] }[file.kind];
  const address = addressOf(file, type ?? "application/octet-stream");
  const isLinked = address === file.link;
  const how = type || isLinked ? { target: "_blank", rel: "noopener" } : { download: saveAs };
  const facts = [
    file.runs ? plural(file.lines, "line") : fileSize(file.size),
    file.runs && WORDS_ONLY[file.kind],
    file.clipped && "shortened here",
    isLinked && !file.runs && `read from ${file.stored} in the results`,
  ];

  function body() {
    if (file.gone) return el("p.empty", "This file is gone from the results. Check the download again.");
    if (file.runs) return el("div.listing", listingRows(file, [], (text) => text.split("\n")));
    if (file.kind === "pdf") return el("iframe", { src: `${address}#navpanes=0&view=FitH`, title: file.name });
    if (file.kind === "svg") return flattened(file);
    if (file.kind === "picture") return el("img", { src: address, alt: `${file.name} cannot be shown` });
    return el("p.empty", "This file cannot be shown here. Open it with another program.");
  }

  return el(
    "section.panel.document",
    el(
      "header",
      el("h2", el("code", file.name)),
      file.earlier && el("span.flag", "from an earlier attempt"),
      el("span.quiet", facts.filter(Boolean).join(", ")),
      el("a", { href: address, ...how }, how.download ? "Save" : "Open"),
    ),
    body(),
  );
}

/**
 * Draws a student's documents, below any note that one is missing or unreadable. It has the shape
 * of `sourceView`, and `listings[n]` is the panel of `files[n]`. Call it once for each page drawn.
 */
function documentView({ documents: files = [], notes = [] }) {
  blobsInUse.splice(0).forEach(URL.revokeObjectURL);
  const listings = files.map(documentPanel);
  const notices = notes
    .filter(({ code }) => code === "document-missing" || code === "document-unreadable")
    .map(({ message, detail }) =>
      el("section.notice.review", el("p", `Written answers: ${message}.`), detail && el("pre", detail)),
    );
  function lineAt({ file, line }) {
    const listing = listings[files.findIndex(({ name }) => name === file)];
    return listing?.querySelector(`[data-number="${line}"]`);
  }
  return { nodes: [notices, listings], files, listings, lineAt };
}
