// Stands in for UiAutomator2 behind a real Appium server. Commands, parameters and error texts follow that driver's.
// A test describes a device in DEVICES/<udid>.json, and reads what happened to it in DEVICES/<udid>.log.
import fs from 'node:fs';
import path from 'node:path';
import appium from 'appium/driver.js';
import {PACKAGE} from './app.js';
import {Phone} from './phone.js';
import {paint, placeholder, serialise} from './render.js';

const {BaseDriver, errors} = appium;
const phones = new Map();
const ELEMENT = 'element-6066-11e4-a52e-4f735466cecf';
const AREA = {required: ['direction', 'percent'], optional: ['elementId', 'left', 'top', 'width', 'height', 'speed']};
const METHODS = {
  clickGesture: {optional: ['elementId', 'x', 'y']},
  longClickGesture: {optional: ['elementId', 'x', 'y', 'duration']},
  dragGesture: {optional: ['elementId', 'startX', 'startY', 'endX', 'endY', 'speed']},
  scrollGesture: AREA,
  swipeGesture: AREA,
  pressKey: {required: ['keycode'], optional: ['metastate', 'flags', 'isLongPress', 'source']},
  replaceElementValue: {required: ['elementId', 'text']},
  isKeyboardShown: {},
  hideKeyboard: {},
  getCurrentActivity: {},
  isAppInstalled: {required: ['appId'], optional: ['user']},
  queryAppState: {required: ['appId']},
  activateApp: {required: ['appId']},
  terminateApp: {required: ['appId'], optional: ['timeout']},
  clearApp: {required: ['appId']},
  installApp: {required: ['appPath']},
};

function phoneFor(udid) {
  const folder = process.env.DEVICES;
  const connected = fs.readdirSync(folder).filter((name) => name.endsWith('.json')).map((name) => name.slice(0, -5));
  if (!connected.length) throw new Error('Could not find a connected Android device in 20000ms');
  udid ??= connected[0];
  if (!connected.includes(udid)) throw new Error(`Device ${udid} was not in the list of connected devices`);
  const file = path.join(folder, udid);
  const note = (event) => fs.appendFileSync(`${file}.log`, `${event}\n`);
  if (!phones.has(udid)) phones.set(udid, new Phone(udid, JSON.parse(fs.readFileSync(`${file}.json`)), note));
  return phones.get(udid);
}

export class SimulatedDriver extends BaseDriver {
  static executeMethodMap = Object.fromEntries(
    Object.entries(METHODS).map(([command, params]) => [`mobile: ${command}`, {command, params}]),
  );

  desiredCapConstraints = {app: {isString: true}, noSign: {isBoolean: true}, autoLaunch: {isBoolean: true}};
  locatorStrategies = ['xpath'];
  supportedLogTypes = {logcat: {getter: () => this.phone.logcat.splice(0).map((message) => ({message}))}};

  async createSession(...args) {
    const [id, caps] = await super.createSession(...args);
    this.held = phoneFor(caps.udid);
    if (caps.app) await this.helpers.configureApp(caps.app, ['.apk', '.apks']);
    if (!caps.noReset) this.held.wipe();
    this.held.session = this; // as with UiAutomator2, the newer session takes the device
    this.held.note('session');
    const app = caps.app ? {appPackage: PACKAGE} : {};
    return [id, {...caps, ...app, deviceUDID: this.held.udid, platformVersion: '15'}];
  }

  async deleteSession(...args) {
    this.held?.note('quit');
    await super.deleteSession(...args);
  }

  get phone() {
    if (this.held.session === this) return this.held;
    throw new Error(
      'It cannot be proxied to UiAutomator2 server because the instrumentation process is not running (probably crashed).',
    );
  }

  async execute(script, args) { return this.executeMethod(script, args); }
  async getPageSource() { return serialise(this.phone.read(), this.phone.traits.depth ?? 0, this.settings.getSettings().snapshotMaxDepth ?? 70); }

  async getScreenshot() {
    const window = this.phone.window();
    const how = window.secure && (this.phone.traits.secure ?? 'error');
    if (how === 'error') throw new errors.UnableToCaptureScreen("Does the current view have 'secure' flag set?");
    return (how === 'placeholder' ? placeholder() : paint(window, how === 'black')).toString('base64');
  }

  async findElOrEls(_strategy, xpath) {
    const bounds = /@bounds="([^"]+)"/.exec(xpath)[1];
    if (!this.phone.field(bounds)) throw new errors.NoSuchElementError();
    return {[ELEMENT]: Buffer.from(bounds).toString('hex')};
  }

  fieldOf(id) { return this.phone.field(Buffer.from(id, 'hex').toString()); }
  async click(id) { this.phone.focus(this.fieldOf(id)); }
  async replaceElementValue(id, text) { this.phone.typed[this.fieldOf(id).id] = text; }
  async clickGesture(_id, x, y) { this.phone.touch('tap', x, y); }
  async longClickGesture(_id, x, y) { this.phone.touch('hold', x, y); }
  async dragGesture(_id, x, y) { this.phone.touch('drag', x, y); }
  async scrollGesture(way, _percent, _id, x, y, w, h) { this.phone.touch(`scroll_${way}`, x + w / 2, y + h / 2); }
  async swipeGesture(way, _percent, _id, x, y, w, h) { this.phone.touch(`swipe_${way}`, x + w / 2, y + h / 2); }
  async pressKey(keycode) { this.phone.press(keycode); }
  async isKeyboardShown() { return this.phone.keyboard; }
  async hideKeyboard() { this.phone.press(4); return true; }
  async getCurrentActivity() { return this.phone.window().activity ?? null; }
  async isAppInstalled(id) { return id === PACKAGE; }
  async queryAppState() { return this.phone.stack.length ? 4 : 1; }
  async activateApp() { this.phone.launch(); }
  async terminateApp() { this.phone.stop(); }
  async clearApp() { this.phone.wipe(); }
  async installApp(apk) { this.phone.note(`install ${path.basename(apk)}`); }
}
