import type { Feature } from "../../app/layout/features";
import { ProfileEntry } from "./ProfileEntry";

export const feature: Feature = { sidebar: [{ order: 10, Entry: ProfileEntry }] };
