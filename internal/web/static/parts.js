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

// showMatch scrolls an opened text, and then the page, to what a search found in it.
function showMatch(within) {
  const match = within.querySelector("mark.best");
  const box = match?.closest("pre");
  if (box) box.scrollTop += match.getBoundingClientRect().top - box.getBoundingClientRect().top - box.clientHeight / 3;
  match?.scrollIntoView({ block: "nearest" });
}

// remember keeps the open entries in the URL, for a reload or a bookmark.
function remember() {
  const url = new URL(location);
  url.searchParams.delete("open");
  for (const row of document.querySelectorAll(".entry:has(.whole)")) url.searchParams.append("open", row.id.slice("e-".length));
  history.replaceState(null, "", url);
}

async function toggleEntry(link) {
  const id = link.closest(".entry")?.id;
  const content = link.ariaExpanded === "true" ? null : await part(link);
  if (!link.isConnected && id) link = document.getElementById(id).querySelector("[data-open]"); // new entries have come meanwhile
  const body = link.parentElement;
  const isMore = link.matches(".more");

  if (content && id && !isMore) link.replaceChildren(content.querySelector("template").content.cloneNode(true)); // it may have ended
  if (!content) body.querySelector(".whole").remove();
  else if (isMore) link.before(content);
  else body.append(content);
  link.ariaExpanded = String(Boolean(content));
  if (isMore) link.textContent = content ? "Show less" : "Show all";

  if (!content || !isMore) body.scrollIntoView({ block: "nearest" });
  showMatch(body);
  if (id) remember();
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

centreDiff();
showMatch(document);

// On a narrow screen a review's notes stand between its lines, so a repeated one stays shut.
if (matchMedia("(max-width: 800px)").matches) for (const note of document.querySelectorAll(".why:not([id])")) note.open = false;
const revision = document.querySelector(".revisions [aria-current]");
if (revision) revision.closest("nav").scrollTop = revision.offsetTop - innerHeight / 2;

// What is too slow to wait for arrives one piece at a time, those in view first.
(async () => {
  const links = new Map([...document.querySelectorAll("[data-load]")].map((link) => [link, link.textContent]));
  const inView = (link) => link.getBoundingClientRect().bottom > 0 && link.getBoundingClientRect().top < innerHeight;
  for (const link of links.keys()) link.textContent = "Working…";
  while (links.size > 0) {
    const [link, label] = [...links].find(([link]) => inView(link)) ?? [...links][0];
    links.delete(link);
    await part(link).then((content) => link.replaceWith(content), () => (link.textContent = label));
  }
})();
