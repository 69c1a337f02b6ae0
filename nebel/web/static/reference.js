import { filledFields, request } from "./base.js";

const SHOWN_CHARACTERS = 20000;

async function send(form) {
  const fields = filledFields(form);
  const path = form.dataset.path.replace(/{(\w+)}/g, (_, name) => {
    const value = fields.get(name);
    fields.delete(name);
    return encodeURIComponent(value);
  });
  const response = await request(`${path}?${fields}`, {
    method: form.dataset.method,
    headers: { "Content-Type": "application/json" },
    body: form.querySelector("textarea")?.value,
  });
  const text = await response.text();
  if (!text) return "Done.";
  const isJson = response.headers.get("Content-Type") === "application/json";
  return isJson ? JSON.stringify(JSON.parse(text), null, 2) : text;
}

document.addEventListener("submit", async (event) => {
  event.preventDefault();
  const answer = event.target.querySelector("pre");
  answer.textContent = (await send(event.target).catch((error) => error.message)).slice(0, SHOWN_CHARACTERS);
  answer.hidden = false;
});
