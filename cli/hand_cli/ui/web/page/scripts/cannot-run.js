// Not a module, and in old syntax, so that a browser which cannot run the game can still say so.
// biome-ignore-all lint: it must parse in any browser.

function showInPlaceOfPage(id) {
  document.getElementById(id).hidden = false;
  document.getElementById("page").hidden = true;
}

if (!(window.HTMLDialogElement && window.structuredClone && [].at)) showInPlaceOfPage("too-old");

document.querySelector("script[type=module]").onerror = function () {
  showInPlaceOfPage("not-loaded");
};
