// Places the timeline at its end or at the entry asked for, and keeps its newest
// page up to date.

const log = document.getElementById("log");
const news = document.getElementById("news");
const filters = document.querySelector(".filters");
const root = document.documentElement;
const atEnd = () => root.scrollHeight - scrollY - innerHeight < 60;
const toEnd = () => scrollTo(0, root.scrollHeight);

// waiting is a newer log, held back while the reader is further up.
let waiting;

// stopped is set once the viewer is gone. Every request carries the token, and
// another user's program may take the port.
let stopped = false;

function report(text, lost) {
  if (stopped) [text, lost] = ["Updates have stopped: the viewer has ended. Start mindlog ui again, then reload.", true];
  const status = log.querySelector(".live");
  if (status.textContent !== text) status.textContent = text;
  status.classList.toggle("lost", lost);
}

// show keeps the rows that are open, and the focus.
function show() {
  const focused = document.activeElement;
  const focusedRow = focused.closest(".entry")?.id;
  for (const row of log.querySelectorAll(".entry:has(.whole)")) {
    const fresh = waiting.querySelector(`#${CSS.escape(row.id)}`);
    row.querySelector(".run")?.replaceChildren(...(fresh?.querySelector(".run")?.childNodes ?? []));
    fresh?.replaceWith(row);
  }
  log.replaceChildren(...waiting.childNodes);
  (focused.isConnected ? focused : document.getElementById(focusedRow))?.focus({ preventScroll: true });
  waiting = null;
  news.hidden = true;
  report("Live", false);
  toEnd();
}

async function get(url) {
  const response = await fetch(url, { headers: { "Mindlog-Part": "1" } }).catch(() => null);
  stopped = !response || response.status === 401;
  if (!response?.ok) throw new Error(response?.statusText);
  return response.text();
}

async function refresh() {
  if ((await get("/head" + location.search)) !== log.dataset.head) {
    const template = document.createElement("template");
    template.innerHTML = await get(location.href);
    waiting = template.content.getElementById("log");
    log.dataset.head = waiting.dataset.head;
    news.hidden = [...waiting.querySelectorAll(".entry")].every((row) => document.getElementById(row.id));
  }
  if (waiting && atEnd() && getSelection().isCollapsed) show();
}

async function follow() {
  try {
    if (!document.hidden) await refresh();
    report("Live", false);
  } catch {
    report("The log cannot be read. Trying again.", true);
  }
  if (!stopped) setTimeout(follow, 1000);
}

if (log) {
  new ResizeObserver(() => root.style.setProperty("--filters", `${filters.offsetHeight}px`)).observe(filters);
  if (performance.getEntriesByType("navigation")[0]?.type !== "back_forward") {
    log.querySelector(".focus")?.scrollIntoView({ block: "center" });
    if (log.dataset.head) toEnd();
  }
  if (log.dataset.head) {
    news.addEventListener("click", show);
    follow();
  }
}
