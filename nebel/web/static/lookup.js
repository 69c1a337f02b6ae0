import { busy, post, show, toast } from "./base.js";

const DONE = { accept: "Accepted", reject: "Rejected", undo: "Took back the verdict on" };

function judge({ source, target, verdict }, next) {
  busy(async () => {
    await post("/api/verdicts", [{ source, target, verdict }]);
    toast(`${DONE[verdict]} ${source} = ${target}`);
    await show(next);
  });
}

document.addEventListener("click", (event) => {
  const button = event.target.closest("[data-verdict]");
  if (button) judge(button.dataset, `/${location.search}`);
});

document.addEventListener("submit", (event) => {
  if (event.target.id !== "add") return;
  event.preventDefault();
  const { source, target } = Object.fromEntries(new FormData(event.target));
  const term = event.target.elements.source.defaultValue ? source : target;
  judge({ source, target, verdict: "accept" }, `/?${new URLSearchParams({ term })}`);
});
