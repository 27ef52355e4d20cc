// Shows the file that the address names after its #. A plain link to it could not send the key.
import * as account from "./account.js";
import { $, make } from "./dom.js";
import { request } from "./http.js";

async function show() {
  const url = new URL(location.hash.slice(1), location.href);
  if (url.origin !== location.origin) throw new Error("That is not a file of this service.");
  const file = await (await request("GET", url)).blob();
  account.keep();
  const name = decodeURIComponent(url.pathname.split("/").pop());
  document.title = $("h1").textContent = name;
  // Never under the file's own type: as HTML or SVG it could run a script that reads the key.
  const addressAs = (type) => URL.createObjectURL(new Blob([file], { type }));
  Object.assign($("#download"), { href: addressAs("application/octet-stream"), download: name, hidden: false });
  if (file.type === "application/pdf") {
    document.body.append(make("iframe", { title: name, src: addressAs(file.type) + url.hash }));
  } else if (file.type.startsWith("text/") || /\.(md|markdown)$/i.test(name)) {
    document.body.append(make("iframe", { title: name, src: addressAs("text/plain;charset=utf-8") }));
  }
}

onhashchange = () => location.reload();
show().catch((error) => {
  $("#problem").textContent = error.status === 401 ? "Sign in on the chat page first." : error.message;
});
