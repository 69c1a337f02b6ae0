import { busy, post, request } from "./base.js";

const form = document.getElementById("analysis");
const findings = document.getElementById("findings");

async function analyse(passage) {
  const options = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(passage) };
  const view = await (await request("/api/analyze/view", options)).text();
  return new DOMParser().parseFromString(view, "text/html").body.childNodes;
}

async function summarise(passage) {
  const card = Object.assign(document.createElement("section"), { className: "card marked" });
  for (const extract of await post("/api/summarize", passage)) {
    card.append(Object.assign(document.createElement("p"), { textContent: extract.text }));
  }
  return [card];
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  const work = event.submitter?.value === "summarise" ? summarise : analyse;
  busy(async () => findings.replaceChildren(...(await work({ text: form.elements.text.value }))));
});

function lightChain(event) {
  const chain = event.target.closest("[data-chain]")?.dataset.chain;
  for (const part of findings.querySelectorAll(".lit")) part.classList.remove("lit");
  for (const part of findings.querySelectorAll(`[data-chain="${chain}"]`)) part.classList.add("lit");
}

findings.addEventListener("pointerover", lightChain);
findings.addEventListener("focusin", lightChain);
