/** Every load starts at the same date. @param {number} startMs @param {() => number} now milliseconds since then */
export function takeOverDate(startMs, now) {
  const dateNow = () => Math.floor(startMs + now());
  performance.now = now;
  Date.now = dateNow;
  window.Date = Date.prototype.constructor = new Proxy(Date, {
    construct: (_, values, target) => Reflect.construct(Date, values.length ? values : [dateNow()], target),
    apply: () => new Date(dateNow()).toString(),
  });
}
