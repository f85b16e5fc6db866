// Colours code as it comes into view. Prism runs in a worker, so no text can stall the
// page, and gives back only the lengths and kinds of tokens: recorded text stays text.

let worker;
const waiting = [];

// tokenize answers, for each text, a list of [length, kind].
function tokenize(path, texts) {
  if (!worker) {
    worker = new Worker("/static/tokenize.js" + new URL(import.meta.url).search);
    worker.onmessage = ({ data }) => waiting.shift()(data);
  }
  worker.postMessage({ path, texts });
  return new Promise((resolve) => waiting.push(resolve));
}

// stretches divides the lines of a file or a diff into those that follow each other in
// one version. The new version comes last, so its colours stand on the lines that both have.
function stretches(source) {
  const hunks = [[]];
  for (const line of source.querySelectorAll(".line, .diff > span, .lines > div")) {
    if (line.matches(".hunk")) hunks.push([]);
    else hunks.at(-1).push(line);
  }
  const without = (lines, sort) => lines.filter((line) => !line.matches(sort)).map((line) => line.querySelector("code"));
  return hunks.flatMap((lines) => [lines.some((line) => line.matches(".removed")) ? without(lines, ".added") : [], without(lines, ".removed")]);
}

const textOf = (code) => code.textContent.replace(/\n$/, "");

function paint(code, tokens) {
  const text = code.textContent;
  const nodes = [];
  let at = 0;
  for (const [length, kind] of tokens) {
    const textContent = text.slice(at, at + length);
    nodes.push(kind ? Object.assign(document.createElement("span"), { className: `token-${kind}`, textContent }) : textContent);
    at += length;
  }
  code.replaceChildren(...nodes, text.slice(at));
}

async function highlight(source) {
  const all = stretches(source);
  const answers = await tokenize(source.dataset.source, all.map((codes) => codes.map(textOf).join("\n")));
  answers.forEach((lines, i) => lines.forEach((tokens, n) => all[i][n] && paint(all[i][n], tokens)));
}

const inView = new IntersectionObserver((entries) => {
  for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
    inView.unobserve(target);
    highlight(target);
  }
}, { rootMargin: "800px" });

const seen = new WeakSet();
function watch() {
  for (const source of document.querySelectorAll("[data-source]")) {
    if (!seen.has(source)) inView.observe(source);
    seen.add(source);
  }
}
new MutationObserver(watch).observe(document.body, { childList: true, subtree: true });
watch();
