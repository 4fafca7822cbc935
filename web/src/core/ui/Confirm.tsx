import { useMutation } from "@tanstack/react-query";
import { Button } from "./Button";
import { Dialog, DialogActions } from "./Dialog";
import { Problem } from "./Feedback";

interface ConfirmProps {
  title: string;
  detail: string;
  action: string;
  run(): Promise<unknown>;
  onClose(): void;
}

/** Asks before something that cannot be undone, and stays open to say why if it fails. */
export function Confirm({ title, detail, action, run, onClose }: ConfirmProps) {
  const running = useMutation({ mutationFn: run, onSuccess: onClose });
  return (
    <Dialog title={title} onClose={onClose}>
      <div className="form">
        <p>{detail}</p>
        <Problem error={running.error} />
        <DialogActions>
          <Button variant="danger" busy={running.isPending} onClick={() => running.mutate()}>
            {action}
          </Button>
        </DialogActions>
      </div>
    </Dialog>
  );
}
