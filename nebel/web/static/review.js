import { busy, isTyping, post, show, toast } from "./base.js";

const KEYS = { a: "accept", r: "reject", c: "correct", s: "skip", u: "undo" };
const STEPS_KEPT = 200;

// Each step holds the question and the request that takes its answer back. They outlast a reload.
const steps = JSON.parse(sessionStorage.getItem("steps") ?? "[]");

function keepSteps() {
  sessionStorage.setItem("steps", JSON.stringify(steps.slice(-STEPS_KEPT)));
}

function question() {
  const { source, target, audit } = document.getElementById("question").dataset;
  return { source, target, audit: audit === "true" };
}

async function advance(message, url, body) {
  steps.push({ asked: question(), url, body });
  keepSteps();
  toast(message);
  await show("/review");
  scrollTo(0, 0);
}

async function judge(message, verdict, ...others) {
  const saved = await post("/api/verdicts", [{ ...question(), verdict }, ...others]);
  await advance(message, "/api/verdicts", saved.undo);
}

const ACTIONS = {
  accept: ({ source, target } = question()) => judge(`Accepted ${source} = ${target}`, "accept"),
  reject: ({ source, target } = question()) => judge(`Rejected ${source} = ${target}`, "reject"),
  correct() {
    const form = document.getElementById("correction");
    form.hidden = !form.hidden;
    form.elements.target.focus();
    form.elements.target.select();
  },
  async skip() {
    const { source, target } = question();
    await post("/api/skips", { source, target });
    await advance(`Skipped ${source} = ${target}`, "/api/skips", { source, target, skipped: false });
  },
  async undo() {
    if (!steps.length) return toast("Nothing to undo");
    const { asked, url, body } = steps.at(-1);
    await post(url, body);
    steps.pop();
    keepSteps();
    toast(`Took back ${asked.source} = ${asked.target}`);
    await show(`/review?${new URLSearchParams(asked)}`);
  },
};

document.addEventListener("click", (event) => {
  const button = event.target.closest("[data-action]");
  if (button) busy(ACTIONS[button.dataset.action]);
});

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") {
    document.activeElement.blur();
    document.getElementById("correction")?.setAttribute("hidden", "");
  }
  const button = document.querySelector(`[data-action="${KEYS[event.key.toLowerCase()]}"]`);
  if (!button || event.repeat || isTyping(event)) return;
  event.preventDefault();
  button.click();
});

// A correction rejects the pair and accepts the one typed. If they are the same, the acceptance stands.
document.addEventListener("submit", (event) => {
  event.preventDefault();
  const { source, target } = Object.fromEntries(new FormData(event.target));
  busy(() => judge(`Corrected to ${source} = ${target}`, "reject", { source, target, verdict: "accept" }));
});
