/** One node of the tree, with the fields of `Element` in engine/controls/tree.py. */
export interface Part {
  type: string;
  text: string;
  children: Part[];
  id?: string;
  bounds?: number[];
  shape?: string;
  resource_id?: string;
  description?: string;
  hint?: string;
  href?: string;
  clickable?: boolean;
  enabled?: boolean;
  focused?: boolean;
  scrollable?: boolean;
  shared?: boolean;
  confirms?: boolean;
  modal?: boolean;
  submits?: boolean;
  writes?: boolean;
  decorative?: boolean;
  input_type?: string;
  value?: string;
  options?: string[];
  password?: boolean;
  checked?: boolean;
  required?: boolean;
  invalid?: boolean;
}

/** What an element's ancestors say of it. */
export interface Place {
  /** Their last few shapes. */
  path: string[];
  /** Where its frame lies on the screen. */
  x: number;
  y: number;
  pointer?: boolean;
  inPage?: boolean;
  inMenu?: boolean;
  inControl?: boolean;
}

export interface Overlay {
  element: HTMLElement;
  node: Part;
}
