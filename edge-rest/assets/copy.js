// Shows each snippet's copy button. Without script, a snippet is text to select.

/**
 * @param {HTMLElement} text
 * @param {HTMLButtonElement} button
 */
function offerToCopy(text, button) {
  const label = button.textContent;
  button.hidden = false;
  button.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(text.textContent ?? "");
    } catch {
      // A page on plain http has no clipboard, so the text is left ready for the keyboard.
      getSelection()?.selectAllChildren(text);
      return;
    }
    button.textContent = button.dataset.copied ?? label;
    setTimeout(() => {
      button.textContent = label;
    }, 2000);
  });
}

for (const snippet of document.querySelectorAll(".snippet")) {
  const text = snippet.querySelector("code");
  const button = snippet.querySelector("button");
  if (text && button) offerToCopy(text, button);
}
