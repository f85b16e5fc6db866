// Keyboard shortcuts, and filters that apply themselves.

const rows = () => [...document.querySelectorAll("[data-row]")];

// The style sheet needs the height of the filters, to keep rows from under them.
const filters = document.querySelector(".filters");
const measure = () => document.documentElement.style.setProperty("--filters", `${filters.offsetHeight}px`);
if (filters) {
  measure();
  new ResizeObserver(measure).observe(filters);
}

// covered is the height of what stays at the top of the window.
const covered = () => parseFloat(getComputedStyle(document.documentElement).scrollPaddingTop);

// step moves the focus by one row, starting from those in view.
function step(by) {
  const all = rows();
  const inView = (row) => {
    const { top, bottom } = row.getBoundingClientRect();
    return bottom > Math.min(covered(), scrollY) && top < innerHeight;
  };
  const current = document.activeElement.closest("[data-row]") ?? all.find((row) => row.matches("[aria-current], .focus"));
  const next = current && inView(current) ? all[all.indexOf(current) + by] : by > 0 ? all.find(inView) : all.findLast(inView);
  next?.focus({ preventScroll: true });
  next?.scrollIntoView({ block: next.offsetHeight > innerHeight / 2 ? "start" : "nearest" });
  if (next?.matches("[data-reason]") && document.querySelector("#reason:not(:empty)")) next.click();
}

function close() {
  const menu = document.querySelector(".menu[open]");
  if (menu) return menu.querySelector("summary").focus(), (menu.open = false);
  const open = document.activeElement.closest(".entry")?.querySelector("[aria-expanded=true]");
  (open ?? document.querySelector("#reason .close"))?.click();
}

addEventListener("keydown", (event) => {
  const { key, target } = event;
  // Some layouts type brackets with AltGr or Option.
  if (event.metaKey || ((event.ctrlKey || event.altKey) && /^\w/.test(key))) return;
  if (target.matches("input:not([type=checkbox])")) {
    if (key === "Escape") target.blur();
    return;
  }
  if (key === "Escape") return document.querySelector(":popover-open") || close();
  const bound = [...document.querySelectorAll("[data-key]")].find((element) => element.dataset.key === key);
  if (key === "j" || key === "k") step(key === "j" ? 1 : -1);
  else if (key === "Enter" && target.matches("[data-row]:not(a)")) target.querySelector("[data-go], summary, [data-open]")?.click();
  else if (bound?.matches("a, button")) bound.click();
  else if (bound) bound.focus();
  else return;
  event.preventDefault();
});

addEventListener("click", ({ target }) => {
  if (!target.closest(".menu")) document.querySelector(".menu").open = false;
});

// A filter loads a new page, on which the same filter gets the focus back.
addEventListener("change", ({ target }) => {
  if (!target.matches(".chip input")) return;
  sessionStorage.chip = target.value;
  target.form.requestSubmit();
});
[...document.querySelectorAll(".chip input")].find((chip) => chip.value === sessionStorage.chip)?.focus({ preventScroll: true });
delete sessionStorage.chip;

addEventListener("formdata", ({ formData }) => {
  for (const [name, value] of [...formData]) if (value === "") formData.delete(name);
});
