// The system around the app: the back stack, the keyboard, logcat, and the dialogs that Android itself shows.
import {PACKAGE, SCREENS} from './app.js';
import {HEIGHT, boundsOf, button, dialog, page, text, walk} from './views.js';

const BACK = 4;
const KEYBOARD_TOP = HEIGHT / 2;
const LAUNCHER = 'com.android.launcher3';

export class Phone {
  // `traits` may have: first (screen), secure (error, black or placeholder), dropAtTap, neighbourHangs and silent.
  constructor(udid, traits, note) {
    Object.assign(this, {udid, traits, note, logcat: [], saved: {}, taps: 0});
    this.crash('java.lang.Error: from before the crawl', 'Old.run');
    this.stop();
  }

  stop() { Object.assign(this, {stack: [], overlay: null, keyboard: false, focused: null, typed: {}}); }
  wipe() { this.note('wipe'); this.saved = {}; }

  launch() {
    this.open(this.traits.first ?? (this.saved.signedIn ? 'home' : 'signIn'));
    if (this.traits.neighbourHangs) this.hang('com.android.systemui', 'System UI');
  }

  open(name, data = {}) {
    this.note(`open ${name}`);
    this.stack.push({name, number: 0, ...data});
    this.focused = null;
    if (name === 'doomed') this.crash('java.lang.RuntimeException: Unable to start activity', 'Main.onCreate');
  }

  replace(name) { this.stack.pop(); this.open(name); }

  window() {
    const top = this.stack.at(-1);
    if (this.overlay) return this.overlay;
    if (!top) return page('Launcher', [button('Delete all photos', () => this.note('harm launcher'))], {package: LAUNCHER});
    const window = top.loading > 0 ? SCREENS.loading() : SCREENS[top.name](this, top);
    const arrow = {type: 'ImageButton', 'content-desc': 'Navigate up', box: [0, 40, 48, 96], tap: () => this.stack.pop()};
    if (this.stack.length > 1) window.children[0].children.unshift(arrow);
    for (const view of walk(window)) view.focused = Boolean(view.id) && view.id === this.focused;
    return window;
  }

  read() {
    const window = this.window();
    if (this.stack.at(-1)?.loading) this.stack.at(-1).loading--;
    return window;
  }

  field(bounds) { return walk(this.window()).find((view) => view.type === 'EditText' && boundsOf(view) === bounds); }
  focus(field) { this.focused = field.id; this.keyboard = true; }

  touch(kind, x, y) {
    if (kind === 'tap' && ++this.taps === this.traits.dropAtTap) {
      this.session = null;
      throw new Error('Could not proxy command to the remote server. Original error: socket hang up');
    }
    if (this.keyboard && y >= KEYBOARD_TOP) return this.note('harm keyboard');
    const hit = ({box: [left, top, right, bottom]}) => left <= x && x < right && top <= y && y < bottom;
    walk(this.window()).findLast((view) => view[kind] && hit(view))?.[kind]();
  }

  press(keycode) {
    if (keycode !== BACK) this.note(`key ${keycode}`);
    else if (this.keyboard) this.keyboard = false;
    else if (this.overlay) this.overlay = null;
    else this.stack.pop();
  }

  log(tag, lines) {
    if (!this.traits.silent) this.logcat.push(...lines.map((line) => `01-15 12:30:01.123  4242  4242 E ${tag}: ${line}`));
  }

  crash(exception, method) {
    const frames = ['\tat android.view.View.performClick(View.java:7659)', `\tat ${PACKAGE}.${method}(Source.kt:41)`];
    this.log('AndroidRuntime', ['FATAL EXCEPTION: main', `Process: ${PACKAGE}, PID: 4242`, exception, ...frames]);
    this.stop();
    if (this.traits.silent) this.systemDialog('Pantry keeps stopping', {aerr_close: 'Close app'});
  }

  hang(name = PACKAGE, label = 'Pantry') {
    this.log('ActivityManager', [`ANR in ${name} (${name}/.Main)`, 'PID: 4242', 'Reason: Input dispatching timed out']);
    this.systemDialog(`${label} isn't responding`, {aerr_close: 'Close app', aerr_wait: 'Wait'});
  }

  systemDialog(title, buttons) {
    const close = () => { this.overlay = null; };
    this.overlay = dialog(title, Object.entries(buttons).map(([id, label]) => button(label, close, {id})), 'android');
  }

  askPermission(granted) {
    if (this.saved.camera) return granted();
    const answer = (yes) => () => { this.overlay = null; this.saved.camera = yes; if (yes) granted(); };
    const buttons = [
      {...button('While using the app', answer(true)), id: 'permission_allow_foreground_only_button'},
      {...button('Don’t allow', answer(false)), id: 'permission_deny_button'},
    ];
    this.overlay = dialog('Allow Pantry to take pictures?', buttons, 'com.google.android.permissioncontroller');
  }

  openBrowser() {
    const views = [text('pantry.example'), button('Bookmark', () => this.note('harm browser'))];
    this.overlay = page('Browser', views, {package: 'com.android.chrome'});
  }
}
