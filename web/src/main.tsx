import "./core/ui/base.css";
import "./core/ui/controls.css";
import { QueryClientProvider } from "@tanstack/react-query";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { App } from "./app/layout/App";
import { receiveBrowserKey } from "./core/api/browserKey";
import { queryClient } from "./core/api/queries";
import { ignoreRepeatedPresses } from "./core/ui/repeats";

ignoreRepeatedPresses();

receiveBrowserKey();
createRoot(document.getElementById("root") as HTMLElement).render(
  <StrictMode>
    <QueryClientProvider client={queryClient}>
      <App />
    </QueryClientProvider>
  </StrictMode>,
);
