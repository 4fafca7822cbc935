import { useRead } from "../core/api/queries";
import { Loading } from "../core/ui/Feedback";
import { SendRow } from "./Sends";

export default function SendRepair({ sendId }: { sendId: string }) {
  const { data, error, refetch } = useRead("imSend", { sendId });
  return data ? <SendRow send={data} /> : <Loading error={error} retry={refetch} />;
}
