import type { Feature } from "../../app/layout/features";
import { SearchButton, SearchOverlay } from "./SearchOverlay";

export const feature: Feature = { overlays: [SearchOverlay], rosterActions: [SearchButton] };
