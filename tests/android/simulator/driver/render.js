// A window as UiAutomator2 gives it: page source, and a PNG.
import zlib from 'node:zlib';
import {HEIGHT, WIDTH, boundsOf, walk} from './views.js';

const ATTRIBUTES = ['text', 'content-desc', 'hint', 'showing-hint', 'error', 'input-type', 'password', 'checkable', 'scrollable', 'focused'];
const DOT = 3;
// Each letter is five rows of three dots, a row to an octal digit.
const GLYPHS = `A25755 B65656 C34443 D65556 E74647 F74644 G34553 H55755 I72227 J11152 K55655 L44447 M57755 N65555 O25552
  P65644 Q25573 R65655 S34216 T72222 U55557 V55552 W55775 X55255 Y55222 Z71247 075557 126227 261247 361216 •00200`;
const FONT = Object.fromEntries(GLYPHS.split(/\s+/).map((glyph) => [glyph[0], [...glyph.slice(1)].map(Number)]));

const escape = (value) => String(value).replace(/[&<>"]/g, (character) => `&#${character.charCodeAt(0)};`);

// `depth` wraps the content in that many layouts, as React Native does.
export function serialise(window, depth, maxDepth) {
  for (let i = 0; i < depth; i++) window = {...window, children: [{type: 'FrameLayout', box: window.box, children: window.children}]};
  const node = (view, level = 0) => {
    if (level > maxDepth) return '';
    const tag = `android.widget.${view.type}`;
    const attributes = {
      package: window.package, class: tag, 'resource-id': view.id && `${window.package}:id/${view.id}`,
      clickable: Boolean(view.tap), enabled: true, bounds: boundsOf(view),
      ...Object.fromEntries(ATTRIBUTES.map((name) => [name, view[name]])),
    };
    const written = Object.entries(attributes).filter(([, value]) => value !== undefined);
    const pairs = written.map(([name, value]) => `${name}="${escape(value)}"`).join(' ');
    return `<${tag} ${pairs}>${(view.children ?? []).map((child) => node(child, level + 1)).join('')}</${tag}>`;
  };
  const size = `width="${WIDTH}" height="${HEIGHT - 48}"`;
  return `<?xml version='1.0' encoding='UTF-8' standalone='yes' ?><hierarchy class="hierarchy" ${size}>${node(window)}</hierarchy>`;
}

export function paint(window, isBlack) {
  const stride = WIDTH * 3 + 1;
  const rows = Buffer.alloc(stride * HEIGHT);
  const fill = ([left, top, right, bottom], colour) => {
    const [from, to, pattern] = [left, Math.min(right, WIDTH), Buffer.from(colour)];
    for (let y = top; y < bottom && from < to; y++) rows.fill(pattern, y * stride + 1 + from * 3, y * stride + 1 + to * 3);
  };
  if (!isBlack) fill([0, 0, WIDTH, HEIGHT], [255, 255, 255]);
  fill([0, 0, WIDTH, 32], [90, 90, 110]); // the status bar shows even over a secure window
  for (const view of isBlack ? [] : walk(window)) {
    if (view.fill) fill(view.box, view.fill);
    [...(view.text ?? '').toUpperCase()].forEach((letter, place) => FONT[letter]?.forEach((dots, row) => {
      for (const column of [0, 1, 2].filter((bit) => dots & (4 >> bit))) {
        const x = view.box[0] + 12 + (place * 4 + column) * DOT;
        const y = Math.floor((view.box[1] + view.box[3] - 5 * DOT) / 2) + row * DOT;
        fill([x, y, x + DOT, y + DOT], view.ink ?? [20, 20, 20]);
      }
    }));
  }
  return png(WIDTH, HEIGHT, rows);
}

export const placeholder = () => png(1, 1, Buffer.from([0, 255, 255, 255]));

function png(width, height, rows) {
  const number = (value) => { const bytes = Buffer.alloc(4); bytes.writeUInt32BE(value); return bytes; };
  const chunk = (name, data) => {
    const body = Buffer.concat([Buffer.from(name), data]);
    return Buffer.concat([number(data.length), body, number(zlib.crc32(body))]);
  };
  const header = Buffer.concat([number(width), number(height), Buffer.from([8, 2, 0, 0, 0])]);
  const chunks = [chunk('IHDR', header), chunk('IDAT', zlib.deflateSync(rows, {level: 1})), chunk('IEND', Buffer.alloc(0))];
  return Buffer.concat([Buffer.from('89504e470d0a1a0a', 'hex'), ...chunks]);
}
