import { createContext } from "react";

export interface Unsaved {
  set(isUnsaved: boolean): void;
  /** Leaves at once, or asks first if that would throw text away. */
  guard(leave: () => void): void;
}

export const Unsaved = createContext<Unsaved>({ set() {}, guard: (leave) => leave() });
