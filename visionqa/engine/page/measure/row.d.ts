import type { Edges } from "./geometry.js";
import type { Styles } from "./styles.js";
import type { Word } from "./words.js";

/** One element of a snapshot. engine/measure/snapshot.py says what each field means. */
export interface Row {
  parent: number;
  tag: string;
  key: number;
  attributes: number;
  id?: string;
  classes?: string[];
  dom_parent?: number;
  host?: number;
  text?: string;
  label?: string;
  role?: string;
  href?: string;

  fresh?: boolean;
  made?: boolean;
  edited?: boolean;
  inline?: string[];
  seen_on_scroll?: boolean;
  own_handler?: boolean;
  handler?: boolean;
  control?: boolean;
  submits?: boolean;
  input_type?: string;
  opens?: string;
  disabled?: boolean;

  style?: number;
  sizing?: number;
  box?: Edges;
  visible?: boolean;
  concealed?: boolean;
  opacity?: number;
  blended?: boolean;
  tilted?: boolean;
  scale?: number;
  clip?: Edges;
  window?: Edges;
  clipper?: number;
  scroller?: number;
  layer?: number;

  source?: string;
  ratio?: number;
  drawn_ratio?: number;
  broken?: boolean;
  background_stretch?: number;
  photo_fill?: number;
  words?: Word[];
  carrier?: string;
  phrase?: string;
  pseudo?: Record<string, Styles>;
  ornaments?: Record<string, Edges>;
  missing_glyph?: string;
  ink?: string;
  font_size?: number;
}
