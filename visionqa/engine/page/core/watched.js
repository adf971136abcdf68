/** What an experiment's watching learns. It stays empty on any other page. */
export const watched = {
  isExperiment: false,
  /** The variation runs before the page's own scripts. */
  early: false,
  /** @type {WeakSet<Node>} elements that the variation's code put into the page */
  made: new WeakSet(),
  /** @type {WeakSet<Node>} elements whose text, attributes or children it changed */
  edited: new WeakSet(),
  /** @type {WeakSet<EventTarget>} targets to which it added a listener */
  ownHandlers: new WeakSet(),
  /** @type {Set<string>} the ways of scrolling that it listens for, and so may cancel */
  ownGestures: new Set(),
  /** @type {WeakSet<Node>} */
  seenOnScroll: new WeakSet(),
};
