import { useRead } from "../core/api/queries";
import { Outcome } from "./Sends";

export default function Delivery({ messageId }: { messageId: string }) {
  return useRead("imMessage", { messageId }).data?.sends.map((send) => <Outcome key={send.id} send={send} />);
}
