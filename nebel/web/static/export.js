import { busy, filledFields, request } from "./base.js";

const form = document.getElementById("export");

form.addEventListener("submit", (event) => {
  event.preventDefault();
  const fields = filledFields(form);
  const format = fields.get("format");
  fields.delete("format");
  const report = form.querySelector("output");
  busy(async () => {
    report.value = "Writing…";
    const response = await request(`/api/export/${format}?${fields}`).finally(() => (report.value = ""));
    const link = document.createElement("a");
    link.href = URL.createObjectURL(await response.blob());
    link.download = response.headers.get("Content-Disposition").split('"')[1];
    link.click();
    URL.revokeObjectURL(link.href);
    report.value = response.headers.get("Nebel-Report");
  });
});
