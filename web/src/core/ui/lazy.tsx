import type { ComponentType, FunctionComponent } from "react";
import { createStore, useStore } from "./store";

/**
 * A component whose code is fetched when it is first drawn. React's own `lazy` needs a `Suspense`, which holds its
 * fallback for 300 ms however soon the code arrives, and would so delay the first opening of every menu and dialog.
 */
export function lazy<Props extends object>(
  load: () => Promise<{ default: ComponentType<Props> }>,
  Meanwhile?: ComponentType<NoInfer<Props>>,
): FunctionComponent<Props> {
  const outcome = createStore<{ default?: ComponentType<Props>; error?: unknown }>({});
  let asked = false;
  return function Lazy(props) {
    if (!asked) load().then(outcome.set, (error) => outcome.set({ error }));
    asked = true;
    const { default: Component = Meanwhile, error } = useStore(outcome);
    if (error) throw error;
    return Component && <Component {...props} />;
  };
}
