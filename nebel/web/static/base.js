// What every page's script shares.

let fading;

export function toast(text, failed = false) {
  const note = document.getElementById("toast");
  note.textContent = text;
  note.className = failed ? "shown failed" : "shown";
  clearTimeout(fading);
  fading = setTimeout(() => note.classList.remove("shown"), failed ? 8000 : 2500);
}

// Like fetch, but any failure is thrown as an error that a person can read.
export async function request(url, options) {
  // Resolved against the origin, since fetch refuses a page's address that holds a password.
  const response = await fetch(new URL(url, location.origin), options).catch(() => {
    throw new Error("Nebel does not answer. Is it still running?");
  });
  if (response.ok) return response;
  const problem = await response.json().catch(() => ({ detail: response.statusText }));
  throw new Error(problem.detail);
}

export async function post(url, body) {
  const headers = { "Content-Type": "application/json" };
  const response = await request(url, { method: "POST", headers, body: JSON.stringify(body) });
  return response.status === 204 ? null : response.json();
}

// Replaces the page's content with that of the page at `url`.
export async function show(url) {
  const page = new DOMParser().parseFromString(await (await request(url)).text(), "text/html");
  document.querySelector("main").replaceChildren(...page.querySelector("main").childNodes);
  history.replaceState(null, "", new URL(url, location.href));
}

// Runs one piece of work at a time, so that a second key press never lands on an entry not yet seen.
export async function busy(work) {
  const main = document.querySelector("main");
  if (main.ariaBusy) return;
  main.ariaBusy = "true";
  try {
    await work();
  } catch (error) {
    toast(error.message, true);
  } finally {
    main.ariaBusy = null;
  }
}

export function filledFields(form) {
  return new URLSearchParams([...new FormData(form)].filter(([, value]) => value !== ""));
}

export function isTyping(event) {
  return event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input, textarea, select");
}

document.addEventListener("keydown", (event) => {
  if (event.key !== "/" || isTyping(event)) return;
  event.preventDefault();
  const search = document.querySelector(".search input");
  if (search) search.select();
  else location.assign("/");
});
