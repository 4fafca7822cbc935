import "./decisions.css";
import type { Feature } from "../../app/layout/features";
import { refresh } from "../../core/api/queries";
import { on } from "../../core/api/stream";
import { defineText } from "../../core/i18n/language";
import { lazy } from "../../core/ui/lazy";
import { ApprovalCard } from "./ApprovalCard";
import { GrantRequestCard } from "./GrantRequestCard";
import { QuestionCard } from "./QuestionCard";
import { WaitingEntry } from "./WaitingEntry";

on("decisions/changed", ({ slug, channelId, messageId }) => {
  void refresh("decisionStatus", { channelId, messageId });
  void refresh("decisionsPending", { slug });
});
on("approval-rules/changed", ({ slug }) => refresh("toolApprovalRules", { slug }));

export const feature: Feature = {
  cards: { approval: ApprovalCard, question: QuestionCard, "grant-request": GrantRequestCard },
  sidebar: [{ order: 15, Entry: WaitingEntry }],
  botSettings: [
    {
      order: 45,
      tab: "access",
      title: defineText("Always allowed", "始终允许"),
      Entry: lazy(() => import("./RulesEntry")),
    },
  ],
};
