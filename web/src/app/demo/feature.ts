import type { Feature } from "../layout/features";
import { DemoBanner } from "./DemoBanner";

export const feature: Feature = { banners: [DemoBanner] };
