// Opens in place what a link would open as a page. The server renders and
// escapes every part; nothing here builds markup from recorded text.

async function part(link) {
  link.ariaBusy = "true";
  try {
    const response = await fetch(link.href, { headers: { "Mindlog-Part": "1" } });
    if (!response.ok) throw new Error(response.statusText);
    const template = document.createElement("template");
    template.innerHTML = await response.text();
    return template.content;
  } finally {
    link.ariaBusy = null;
  }
}

async function toggleEntry(link) {
  const open = link.parentElement.querySelector(".whole");
  const isMore = link.matches(".more");
  if (open) open.remove();
  else if (isMore) link.before(await part(link));
  else link.parentElement.append(await part(link));
  link.ariaExpanded = String(!open);
  if (isMore) link.textContent = open ? "Show all" : "Show less";
  if (open || !isMore) link.parentElement.scrollIntoView({ block: "nearest" });
}

const reason = document.getElementById("reason");
const chosen = () => document.querySelector("[data-reason][aria-current]");
let wanted;

function showReason(link, url, ...content) {
  chosen()?.removeAttribute("aria-current");
  link?.setAttribute("aria-current", "true");
  reason.replaceChildren(...content);
  reason.scrollTop = reason.parentElement.scrollTop = 0;
  history.replaceState(null, "", url);
  centreDiff();
}

function centreDiff() {
  const line = reason?.querySelector(".asked");
  if (line) line.parentElement.scrollTop = line.offsetTop - line.parentElement.offsetTop - 100;
}

async function openReason(link) {
  wanted = link;
  const content = await part(link);
  if (wanted !== link) return;
  showReason(link, link.href, content);
  if (link.checkVisibility()) link.scrollIntoView({ block: "nearest" });
  else reason.focus();
}

function closeReason(link) {
  const was = chosen();
  wanted = null;
  showReason(null, link.href);
  was?.focus({ preventScroll: true });
}

addEventListener("click", async (event) => {
  const link = event.target.closest("[data-open], [data-reason], #reason .close");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  const selecting = event.detail > 0 && link.matches(".line") && !getSelection().isCollapsed;
  if (selecting || link.ariaBusy) return;
  try {
    await (link.matches("[data-open]") ? toggleEntry : link.matches(".close") ? closeReason : openReason)(link);
  } catch {
    location.assign(link.href); // the page says what is wrong
  }
});

for (const link of document.querySelectorAll("[data-open]")) link.ariaExpanded = "false";
centreDiff();

// What was too slow to wait for arrives one piece at a time.
(async () => {
  for (const link of document.querySelectorAll("[data-load]")) {
    const label = link.textContent;
    link.textContent = "Working…";
    await part(link).then((content) => link.replaceWith(content), () => (link.textContent = label));
  }
})();
