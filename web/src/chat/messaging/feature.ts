import type { Feature } from "../../app/layout/features";
import { refresh } from "../../core/api/queries";
import { on } from "../../core/api/stream";
import { FailureCard } from "./cards/FailureCard";

on("roster/changed", () => Promise.all([refresh("channelGet"), refresh("humanIdentity")]));

export const feature: Feature = { cards: { failure: FailureCard } };
