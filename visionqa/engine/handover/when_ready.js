(selectors, run) => {
  let tries = 100;
  const look = () => (selectors.every((one) => document.querySelector(one)) || !tries-- ? run() : setTimeout(look, 50));
  if (document.readyState === "loading") addEventListener("DOMContentLoaded", look, { once: true });
  else look();
};
