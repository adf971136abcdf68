window.waitForElement ??= (selector, callback) =>
  new Promise((found) => {
    // The parser can pause between an element's tag and its text, which would then be added to ours.
    const isLast = (node) => !node || (!node.nextSibling && isLast(node.parentNode));
    const mayGetContent = (element) => document.readyState === "loading" && !element.firstChild && !element.matches("head, body") && isLast(element);
    const look = () => {
      const element = document.querySelector(selector);
      if (!element || mayGetContent(element)) return;
      observer.disconnect();
      document.removeEventListener("DOMContentLoaded", look);
      callback?.(element);
      found(element);
    };
    const observer = new MutationObserver(look);
    observer.observe(document, { childList: true, subtree: true, attributes: true });
    document.addEventListener("DOMContentLoaded", look);
    look();
  });
