import { useMutation } from "@tanstack/react-query";
import { call, Refused } from "../../core/api/client";
import { refresh, useRead } from "../../core/api/queries";
import type { Args } from "../../core/api/types";

type Answering = "toolApprovalDecide" | "userQuestionAnswer" | "grantRequestResolve" | "secretRequestDecline";
type Answer<M extends Answering> = Omit<Args<M>, "channelId" | "messageId">;

/** A card's outcome, which only the Host knows, and the way to answer it. */
export function useDecision<M extends Answering>(method: M, channelId: string, messageId: string) {
  const card = { channelId, messageId };
  const status = useRead("decisionStatus", card);
  const write = useMutation({
    mutationFn: (answer: Answer<M>) => call(method, { ...card, ...answer } as Args<M>),
    // The buttons stay off until the outcome is here, even if the stream is down.
    onSettled: () => refresh("decisionStatus", card),
  });
  const lostRace = write.error instanceof Refused && write.error.code === "already-decided";
  return {
    outcome: status.data,
    open: status.data?.status === "pending",
    answer: (answer: Answer<M>) => write.mutate(answer),
    /** The answer that is on its way. */
    sending: write.isPending ? write.variables : undefined,
    lostRace,
    error: status.error ?? (status.data?.status === "pending" ? write.error : null),
    retry: status.error ? status.refetch : undefined,
  };
}

export type Decision = Pick<ReturnType<typeof useDecision>, "outcome" | "open" | "lostRace" | "error" | "retry">;
