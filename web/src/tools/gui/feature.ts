import type { Feature } from "../../app/layout/features";
import { refresh } from "../../core/api/queries";
import { on } from "../../core/api/stream";

on("hands/changed", () => refresh("handStatus"));
on("hands/audited", () => refresh("handAudit"));

export const feature: Feature = {};
