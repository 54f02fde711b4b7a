"use strict";
// Corpus text enters the page only as text nodes, never as HTML.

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

const data = JSON.parse(document.getElementById("data").textContent);
const PAGE = 12;
const COLOURS = 8;
const COLUMNS = [
  { key: "motif", title: "motif", help: "As `verbmotif motifs find` takes it", text: true },
  { key: "shape", title: "shape", help: "Which pairs of verbs are linked", text: true },
  { key: "count", title: "count", help: "How often the verbs are linked in this way" },
  { key: "occurrences", title: "out of", help: "How often the verbs are within the window, linked or not" },
  { key: "linked_documents", title: "documents", help: "In how many documents the verbs are linked in this way" },
  { key: "probability_low", title: "probability (95%)", help: "With Wilson's interval; sorts by its lower end" },
  { key: "pmi", title: "PMI", help: "Pointwise mutual information, discounted for rare motifs", digits: 2 },
  { key: "log_likelihood", title: "log-likelihood", help: "G², negative below chance", digits: 1 },
];
const state = { view: data.firstView, sort: "log_likelihood", descending: true, shown: PAGE };
const [search, minCount, skipRepeats, table, statusLine, more] = [
  "search", "min-count", "skip-repeats", "motif-table", "status", "more",
].map((id) => document.getElementById(id));
const viewButtons = [...document.querySelectorAll("[data-view]")];

function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

const number = (value) => value.toLocaleString("en");
const rowCache = {};

function rowsOf(view) {
  const columns = Object.entries(data.views[view].columns);
  return (rowCache[view] ??= data.views[view].columns.motif.map((_, place) => {
    const row = Object.fromEntries(columns.map(([key, values]) => [key, values[place]]));
    // Without frames, so that "arrest.D" also finds "arrest[SD].D".
    const unframed = row.motif.replace(/\[[A-Z]*\]/g, "");
    const searched = ` ${row.motif} ${unframed} ${row.shape ?? ""}`.toLowerCase().replaceAll(' "', ' " ');
    return { ...row, searched, pattern: readMotif(row.motif) };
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
  const compare = (a, b) => (typeof a === "string" ? a.localeCompare(b) : a - b);
  return rowsOf(state.view)
    .filter((row) => row.count >= Number(minCount.value) && !(skipRepeats.checked && row.repeats))
    .filter(searchTest())
    .sort((a, b) => compare(a[sort], b[sort]) * (descending ? -1 : 1));
}

function heading(column) {
  const button = element("button", "", column.title);
  button.title = column.help;
  button.onclick = () => {
    const descending = state.sort === column.key ? !state.descending : !column.text;
    update({ sort: column.key, descending });
    table.querySelector("[aria-sort] button").focus();
  };
  const cell = element("th", column.text ? "" : "number", button);
  if (state.sort === column.key) cell.setAttribute("aria-sort", state.descending ? "descending" : "ascending");
  return cell;
}

function cell(row, column) {
  const value = row[column.key];
  if (column.key === "motif") return element("td", "motif", element("button", "", value));
  if (column.text) return element("td", "", value);
  if (column.key === "probability_low") {
    const interval = element("span", "muted", ` (${value.toFixed(2)}–${row.probability_high.toFixed(2)})`);
    return element("td", "number", row.probability.toFixed(2), interval);
  }
  return element("td", "number", column.digits ? value.toFixed(column.digits) : number(value));
}

function markedWord(word, mark) {
  if (mark === undefined) return word;
  if (mark === 0) return element("b", "", word);
  return element("mark", `c${((mark - 1) % COLOURS) + 1}`, word, element("sub", "", mark));
}

function example(place) {
  const marks = data.examples[place];
  const sentences = new Map();
  for (let at = 0; at < marks.length; at += 3) {
    if (!sentences.has(marks[at])) sentences.set(marks[at], new Map());
    sentences.get(marks[at]).set(marks[at + 1], marks[at + 2]);
  }
  const passage = element("p", "passage");
  let previous = null;
  for (const [sentence, markOf] of sentences) {
    const [, line, isText, words] = data.sentences[sentence];
    if (previous !== null && !(isText && line === previous + 1)) passage.append(element("span", "muted", "… "));
    words.split(" ").forEach((word, token) => passage.append(markedWord(word, markOf.get(token)), " "));
    previous = line;
  }
  const [source, , isText] = data.sentences[marks[0]];
  const origin = data.documents[source] + (isText ? "" : " (no text: verbs and arguments only)");
  return element("li", "", passage, element("cite", "", [origin, data.links[place]].filter(Boolean).join(" · ")));
}

function examples(row, width) {
  const quoted = `'${row.motif.replaceAll("'", "'\\''")}'`;
  const command = element("code", "", `verbmotif motifs find ${quoted} ${data.findOptions}`);
  const all = element("p", "muted", `${row.examples.length} of ${number(row.count)} shown. All of them, with your --db: `, command);
  const holder = element("td", "", element("ol", "", ...row.examples.map(example)), all);
  holder.colSpan = width;
  return element("tr", "examples", holder);
}

function tableRow(row, columns) {
  const line = element("tr", "row", ...columns.map((column) => cell(row, column)));
  const button = line.querySelector("button");
  button.setAttribute("aria-expanded", false);
  line.onclick = () => {
    const open = line.classList.toggle("open");
    button.setAttribute("aria-expanded", open);
    if (open) line.after(examples(row, columns.length));
    else line.nextElementSibling.remove();
  };
  return line;
}

function update(changes = {}) {
  Object.assign(state, { shown: PAGE }, changes);
  const view = data.views[state.view];
  if (!(state.sort in view.columns)) Object.assign(state, { sort: "log_likelihood", descending: true });
  const columns = COLUMNS.filter((column) => column.key in view.columns);
  const rows = matchingRows();
  table.tHead.replaceChildren(element("tr", "", ...columns.map(heading)));
  table.tBodies[0].replaceChildren(...rows.slice(0, state.shown).map((row) => tableRow(row, columns)));
  const held = number(view.columns.motif.length);
  const unread = !rows.length && /[<,{(;*|]/.test(search.value) && !readMotif(search.value);
  statusLine.textContent =
    `${number(rows.length)} of ${held} motifs match.` +
    (unread ? " The search reads two or three verbs with frames, roles and a shape; `verbmotif motifs find` reads more." : "") +
    (view.complete ? "" : " The report holds the most frequent; `verbmotif motifs top` searches all.");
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
    update({ view: "triples" });
    document.getElementById("motifs").scrollIntoView();
  };
}
update();
