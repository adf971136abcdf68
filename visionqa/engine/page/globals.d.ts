// What TypeScript's description of the browser lacks.
interface Window {
  __visionqaPush?: (name: string) => void;
  dataLayer?: unknown;
}
interface Navigator {
  userAgentData?: { brands: { brand: string }[] };
}

interface Element {
  scrollIntoViewIfNeeded(): void;
}
