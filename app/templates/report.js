"use strict";
// The rows and their examples are in the page's templates. This only chooses and orders them.

// The part of the motif notation that the rows can answer: no conditions in {} or (), and none on documents.
const LEMMA = String.raw`"(?:\\.|[^"\\])*"|[^\s<>,:;.|[\]{}*"]+(?: [^\s<>,:;.|[\]{}*"]+)*`;
const VERB = new RegExp(
  String.raw`^\s*(?:\*|((?:${LEMMA})(?:\s*\|\s*(?:${LEMMA}))*))\s*(?:\[(S?D?I?P?)\])?\s*(?:\.(?:([SDIP])|\*))?\s*([<,]|:|$)`,
);
const LINK = /^[bc]\.[SDIP]>[ab]\.[SDIP]$/;

function readLemma(written) {
  try {
    return written.startsWith('"') ? JSON.parse(written) : written;
  } catch {
    return written;
  }
}

// Null for any other text. A verb's `joint` is the sign after it, and a verb that is yet to be typed is any.
function readMotif(text) {
  const verbs = [];
  let rest = text.replace(/[<,]\s*$/, "$& *");
  do {
    const found = VERB.exec(rest);
    if (!found) return null;
    const [whole, lemmas, frame, role, joint] = found;
    verbs.push({ lemmas: lemmas?.match(new RegExp(LEMMA, "g")).map(readLemma), frame, role, joint });
    rest = rest.slice(whole.length);
  } while (["<", ","].includes(verbs.at(-1).joint));
  const strayRole = verbs.some((verb, at) => verb.role && verb.joint !== "<" && verbs[at - 1]?.joint !== "<");
  const words = rest.split(/\s+/).filter(Boolean);
  if (strayRole || !(verbs.length === 3 || (verbs.length === 2 && !words.length))) return null;
  if (!words.length) return { verbs };
  if (words.every((word) => LINK.test(word))) return { verbs, links: [...new Set(words)].sort() };
  return words.length === 1 && /^\w+$/.test(words[0]) ? { verbs, shape: words[0] } : null;
}

function fits(motif, shape, pattern) {
  const links = motif.links ?? [`b.${motif.verbs[1].role}>a.${motif.verbs[0].role}`];
  const end = (at) => `${"abc"[at]}.${pattern.verbs[at].role ?? ""}`;
  const linked = (at) => links.some((link) => link.startsWith(end(at + 1)) && link.includes(`>${end(at)}`));
  const verbFits = ({ lemmas, frame, joint }, at) =>
    (!lemmas || lemmas.includes(motif.verbs[at].lemmas[0])) &&
    [undefined, motif.verbs[at].frame].includes(frame) &&
    (joint !== "<" || linked(at));
  return (
    pattern.verbs.length === motif.verbs.length &&
    pattern.verbs.every(verbFits) &&
    [undefined, shape].includes(pattern.shape) &&
    (!pattern.links || pattern.links.join() === links.join())
  );
}

const PAGE = 12;
const [search, minCount, skipRepeats, table, statusLine, more] = [
  "search", "min-count", "skip-repeats", "motif-table", "status", "more",
].map((id) => document.getElementById(id));
const state = { view: table.dataset.first, sort: "log_likelihood", descending: true, shown: PAGE };
const allExamples = unpacked(document.getElementById("examples").textContent);
const viewButtons = [...document.querySelectorAll("[data-view]")];

async function unpacked(text) {
  const bytes = Uint8Array.from(atob(text), (character) => character.charCodeAt(0));
  const holder = document.createElement("template");
  holder.innerHTML = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).text();
  return holder.content.children;
}

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

const number = (value) => value.toLocaleString("en");
const rowCache = {};

const templateOf = (view) => document.getElementById(`view-${view}`);
const columnsOf = (line) => [...line.querySelectorAll("[data-column]")];

function rowsOf(view) {
  const [head, ...lines] = templateOf(view).content.children;
  const columns = columnsOf(head).map((cell) => cell.dataset.column);
  return (rowCache[view] ??= lines.map((line) => {
    const values = line.dataset.order.trim().split(" ").map(Number);
    const row = Object.fromEntries(columns.map((column, place) => [column, values[place]]));
    const motif = line.cells[0].textContent;
    const shape = view === "triples" ? line.cells[1].textContent : undefined;
    // Without frames, so that "arrest.D" also finds "arrest[SD].D".
    const unframed = motif.replace(/\[[A-Z]*\]/g, "");
    const searched = ` ${motif} ${unframed} ${shape ?? ""}`.toLowerCase().replaceAll(' "', ' " ');
    return { ...row, line, motif, shape, searched, pattern: readMotif(motif) };
  }));
}

// A motif in the notation, or else the beginnings of words in any order.
function searchTest() {
  const pattern = readMotif(search.value);
  if (pattern) return (row) => row.pattern && fits(row.pattern, row.shape, pattern);
  const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
  return (row) => words.every((word) => row.searched.includes(` ${word}`));
}

// This view if it has what is searched for, else the first that has.
function viewForSearch() {
  if (!search.value.trim()) return state.view;
  const test = searchTest();
  return [state.view, ...viewButtons.map((button) => button.dataset.view)].find((view) => rowsOf(view).some(test)) ?? state.view;
}

function matchingRows() {
  const { sort, descending } = state;
  return rowsOf(state.view)
    .filter((row) => row.count >= Number(minCount.value) && !(skipRepeats.checked && "repeats" in row.line.dataset))
    .filter(searchTest())
    .sort((a, b) => (a[sort] - b[sort]) * (descending ? -1 : 1));
}

function headings() {
  const line = templateOf(state.view).content.firstElementChild.cloneNode(true);
  const cells = columnsOf(line);
  if (!cells.some((cell) => cell.dataset.column === state.sort)) Object.assign(state, { sort: "log_likelihood", descending: true });
  for (const cell of cells) {
    const sort = cell.dataset.column;
    if (state.sort === sort) cell.setAttribute("aria-sort", state.descending ? "descending" : "ascending");
    cell.firstElementChild.onclick = () => {
      update({ sort, descending: state.sort !== sort || !state.descending });
      table.querySelector("[aria-sort] button").focus();
    };
  }
  return line;
}

function examples(row) {
  const shown = row.line.dataset.examples.split(" ").filter(Boolean);
  const list = element("ol", "");
  allExamples.then((all) => list.append(...shown.map((place) => all[place].cloneNode(true))));
  const quoted = `'${row.motif.replaceAll("'", "'\\''")}'`;
  const command = element("code", "", `verbmotif motifs find ${quoted} ${table.dataset.options}`);
  const all = element("p", "muted", `${shown.length} of ${number(row.count)} shown. All of them, with your --db: `, command);
  const holder = element("td", "", list, all);
  holder.colSpan = row.line.cells.length;
  return element("tr", "examples", holder);
}

function tableRow(row) {
  const line = row.line.cloneNode(true);
  const button = line.querySelector("button");
  button.setAttribute("aria-expanded", false);
  line.onclick = () => {
    const open = line.classList.toggle("open");
    button.setAttribute("aria-expanded", open);
    if (open) line.after(examples(row));
    else line.nextElementSibling.remove();
  };
  return line;
}

function update(changes = {}) {
  Object.assign(state, { shown: PAGE }, changes);
  table.tHead.replaceChildren(headings());
  const rows = matchingRows();
  table.tBodies[0].replaceChildren(...rows.slice(0, state.shown).map(tableRow));
  const held = number(rowsOf(state.view).length);
  const least = Number(templateOf(state.view).dataset.least);
  const unread = !rows.length && /[<,{(;*|]/.test(search.value) && !readMotif(search.value);
  statusLine.textContent =
    `${number(rows.length)} of ${held} motifs match.` +
    (unread ? " The search reads two or three verbs with frames, roles and a shape; `verbmotif motifs find` reads more." : "") +
    (least > 1 ? ` The report holds all with a count of ${number(least)} or more, and the strongest just below; \`verbmotif motifs top\` searches all.` : "");
  more.hidden = rows.length <= state.shown;
  document.getElementById("about-notable").hidden = state.view !== "notable";
  for (const button of viewButtons) {
    button.setAttribute("aria-pressed", button.dataset.view === state.view);
  }
}

for (const input of [minCount, skipRepeats]) input.oninput = () => update();
search.oninput = () => update({ view: viewForSearch() });
more.onclick = () => update({ shown: state.shown * 3 });
for (const button of viewButtons) {
  button.onclick = () => update({ view: button.dataset.view });
}
for (const button of document.querySelectorAll("[data-shape]")) {
  button.onclick = () => {
    search.value = button.dataset.shape;
    minCount.value = 1;
    skipRepeats.checked = false;
    update({ view: "triples" });
    document.getElementById("motifs").scrollIntoView();
  };
}
update();
