import "./decisions.css";
import type { Feature } from "../../app/layout/features";
import { refresh } from "../../core/api/queries";
import { on } from "../../core/api/stream";
import { ApprovalCard } from "./ApprovalCard";
import { GrantRequestCard } from "./GrantRequestCard";
import { QuestionCard } from "./QuestionCard";
import { RulesEntry } from "./RulesEntry";
import { WaitingEntry } from "./WaitingEntry";

on("decisions/changed", ({ slug, channelId, messageId }) => {
  void refresh("decisionStatus", { channelId, messageId });
  void refresh("decisionsPending", { slug });
});
on("approval-rules/changed", ({ slug }) => refresh("toolApprovalRules", { slug }));

export const feature: Feature = {
  cards: { approval: ApprovalCard, question: QuestionCard, "grant-request": GrantRequestCard },
  sidebar: [
    { order: 15, Entry: WaitingEntry },
    { order: 45, Entry: RulesEntry },
  ],
};
