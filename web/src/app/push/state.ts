import { createSavedStore } from "../../core/ui/store";

/** Whether the person has turned pushes on in this browser. */
export const pushing = createSavedStore("push", false);
