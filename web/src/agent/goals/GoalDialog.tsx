import { useMutation } from "@tanstack/react-query";
import { Ban, Pause, Play, RefreshCw } from "lucide-react";
import { useState } from "react";
import { call } from "../../core/api/client";
import type { Schemas } from "../../core/api/types";
import { useText } from "../../core/i18n/language";
import { Button } from "../../core/ui/Button";
import { Dialog } from "../../core/ui/Dialog";
import { Problem } from "../../core/ui/Feedback";
import { type Goal, isOpen, Standing } from "./Standing";
import { text } from "./text";

interface Props {
  goal: Goal;
  owned: Schemas["GoalAssignment"][];
  onClose(): void;
}

export default function GoalDialog({ goal, owned, onClose }: Props) {
  const t = useText(text);
  const paused = goal.state === "paused";
  const [cancelling, setCancelling] = useState(false);
  const act = useMutation({
    mutationFn: (method: "goalPause" | "goalResume" | "goalCancel" | "goalCheckNow") =>
      call(method, { slug: goal.slug, goalId: goal.id }),
    // The Bot answers in the conversation, which this dialog covers.
    onSuccess: (_, method) => method === "goalCheckNow" && onClose(),
  });
  return (
    <Dialog title={goal.title} onClose={onClose}>
      <div className="form goal-details">
        <Standing goal={goal} />
        {(["objective", "progress"] as const).map(
          (part) =>
            goal[part] && (
              <div key={part} className="field">
                <h3>{t[part]}</h3>
                <p>{goal[part]}</p>
              </div>
            ),
        )}
        {owned.length > 0 && (
          <div className="field">
            <h3>{t.assignments}</h3>
            {owned.map(({ sessionId, purpose, activity }) => (
              <div key={sessionId} className="inline">
                <span className="grow truncate">{purpose}</span>
                <span className="tag">
                  {paused && activity === "working" ? t.states.paused : t.activities[activity]}
                </span>
              </div>
            ))}
          </div>
        )}
        <Problem error={act.error} />
        {isOpen(goal) && (
          <>
            <p className="hint">{t.effects}</p>
            <div className="actions">
              <Button icon={paused ? Play : Pause} onClick={() => act.mutate(paused ? "goalResume" : "goalPause")}>
                {paused ? t.resume : t.pause}
              </Button>
              <Button icon={RefreshCw} disabled={paused} onClick={() => act.mutate("goalCheckNow")}>
                {t.checkNow}
              </Button>
              <Button
                icon={Ban}
                variant={cancelling ? "danger" : "plain"}
                onClick={() => (cancelling ? act.mutate("goalCancel") : setCancelling(true))}
                onBlur={() => setCancelling(false)}
              >
                {cancelling ? t.confirmCancel : t.cancel}
              </Button>
            </div>
          </>
        )}
      </div>
    </Dialog>
  );
}
