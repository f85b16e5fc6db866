// Places the timeline at its end or at the entry asked for, and keeps its newest
// page up to date, and any open run that is still running.

const log = document.getElementById("log");
const news = document.getElementById("news");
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
  const status = log?.querySelector(".live");
  if (!status) return;
  if (status.textContent !== text) status.textContent = text;
  status.classList.toggle("lost", lost);
}

// show keeps the rows that are open, and the focus.
function show() {
  const focused = document.activeElement;
  const focusedRow = focused.closest(".entry")?.id;
  for (const row of log.querySelectorAll(".entry:has(.whole)")) {
    const fresh = waiting.querySelector(`#${CSS.escape(row.id)}`);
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

async function getPart(url) {
  const template = document.createElement("template");
  template.innerHTML = await get(url);
  return template.content;
}

async function refresh() {
  if ((await get("/head" + location.search)) !== log.dataset.head) {
    const newest = new URL(location);
    newest.searchParams.delete("open");
    waiting = (await getPart(newest)).getElementById("log");
    log.dataset.head = waiting.dataset.head;
    news.hidden = [...waiting.querySelectorAll(".entry")].every((row) => document.getElementById(row.id));
  }
  if (waiting && atEnd() && getSelection().isCollapsed) show();
}

// finish gives an open run its output and its state, once it has ended.
async function finish(whole) {
  const fresh = (await getPart(whole.dataset.running)).querySelector(".whole");
  if (fresh.dataset.running) return;
  const following = log?.dataset.head && atEnd();
  whole.parentElement?.querySelector(".run").replaceChildren(fresh.querySelector("template").content);
  whole.replaceWith(fresh);
  if (following) toEnd();
}

async function follow() {
  try {
    if (!document.hidden) {
      for (const whole of document.querySelectorAll("[data-running]")) await finish(whole);
      if (log?.dataset.head) await refresh();
    }
    report("Live", false);
  } catch {
    report("The log cannot be read. Trying again.", true);
  }
  if (!stopped) setTimeout(follow, 1000);
}

if (performance.getEntriesByType("navigation")[0]?.type !== "back_forward") {
  const wanted = document.querySelector(".entry:has(.whole)") ?? document.querySelector(".entry.focus");
  if (!wanted && log?.dataset.head) toEnd();
  else if (!wanted?.querySelector("mark.best")) wanted?.scrollIntoView({ block: wanted.offsetHeight > innerHeight / 2 ? "start" : "center" });
}
news?.addEventListener("click", show);
follow();
