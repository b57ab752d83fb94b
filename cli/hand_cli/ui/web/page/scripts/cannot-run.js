// Not a module, and in old syntax, so that a browser which cannot run the game can still say so.
// biome-ignore-all lint: it must parse in any browser.

if (!(window.HTMLDialogElement && window.structuredClone && [].at)) {
  document.getElementById("too-old").hidden = false;
  document.getElementById("page").hidden = true;
}

document.querySelector("script[type=module]").onerror = function () {
  document.getElementById("not-loaded").hidden = false;
  document.getElementById("page").hidden = true;
};
