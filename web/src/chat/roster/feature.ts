import type { Feature } from "../../app/layout/features";
import { refresh } from "../../core/api/queries";
import { on } from "../../core/api/stream";
import { noteTouched } from "./live";

on("roster/changed", () => refresh("rosterGet"));
on("channel/touched", ({ channelId }) => noteTouched(channelId));

export const feature: Feature = {};
