import "./computer.css";
import { useWrite } from "../../core/api/queries";
import type { Value } from "../../core/api/types";
import { useText } from "../../core/i18n/language";
import { Button } from "../../core/ui/Button";
import { Problem } from "../../core/ui/Feedback";
import { text } from "./text";

/** Whether a virtual desktop runs, with Start or Stop. */
export function Power({ target, state }: Value<"computerStatus">) {
  const t = useText(text);
  const start = useWrite("computerStart");
  const stop = useWrite("computerStop");
  const change = state === "stopped" ? start : stop;
  return (
    <>
      <div className="computer-row">
        <p className="hint grow" role="status">
          {t.targets[target]} · {t.states[state]}
        </p>
        <Button small busy={change.isPending} disabled={state === "transferring"} onClick={() => change.mutate({})}>
          {state === "stopped" ? t.start : t.stop}
        </Button>
      </div>
      <Problem error={change.error} />
    </>
  );
}
